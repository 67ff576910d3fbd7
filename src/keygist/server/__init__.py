"""The HTTP API and its web page. `create_app` gives an ASGI application, and `serve` runs it."""

from keygist.server.app import create_app
from keygist.server.gate import Limits
from keygist.server.running import serve

__all__ = ["Limits", "create_app", "serve"]
