"""Listening on an address."""

import ipaddress
import socket
import warnings
from collections.abc import Sequence

import uvicorn

from keygist.errors import KeygistError, KeygistWarning
from keygist.formats.streams import PathLike
from keygist.progress import ConsoleProgress
from keygist.server.app import create_app
from keygist.server.gate import Limits


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    models: Sequence[PathLike] | None = None,
    token: str | None = None,
    limits: Limits | None = None,
) -> None:
    """Until it is interrupted."""
    app = create_app(models, token=token, limits=limits)
    is_v6 = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET
        )
    except OSError as error:
        raise KeygistError(f"cannot listen on {host}:{port}: {error.strerror or error}") from error
    with listener:
        # Connections inherit it. Without it a reply's body would wait for its head's receipt.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        warn_if_open(address, token)
        ConsoleProgress().note(f"serving on http://{f'[{address}]' if is_v6 else address}:{port}")
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=10)
        uvicorn.Server(config).run([listener])


def warn_if_open(address: str, token: str | None) -> None:
    if not token and not ipaddress.ip_address(address).is_loopback:
        message = f"other machines can reach {address}, and no token is asked for; give --token"
        warnings.warn(message, KeygistWarning, stacklevel=3)
