"""Gist, the default method: gather many candidates cheaply, then rank them together."""
