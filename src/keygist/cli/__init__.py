"""The `keygist` command: a thin caller of the Python API."""
