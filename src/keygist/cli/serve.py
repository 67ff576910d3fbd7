from typing import Annotated

from typer import Option


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            metavar="NAME|DIR",
            help="A model to serve; may be repeated.  [default: all that are bundled]",
        ),
    ] = None,
    token: Annotated[
        str | None, Option(envvar="KEYGIST_TOKEN", help="Ask for this bearer token.")
    ] = None,
    max_body: Annotated[int, Option(min=1, metavar="MB", help="The largest request.")] = 20,
    max_batch: Annotated[int, Option(min=1, metavar="N", help="Documents in a request.")] = 1000,
    max_queue: Annotated[int, Option(min=1, metavar="N", help="Requests in hand at once.")] = 64,
) -> None:
    """Serve a web page and an HTTP API."""
    from keygist.server import Limits, serve

    limits = Limits(body=max_body * 10**6, batch=max_batch, queue=max_queue)
    serve(host=host, port=port, models=models, token=token, limits=limits)
