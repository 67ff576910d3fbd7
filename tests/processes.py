"""Real processes for tests, which never outlive them."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

KEYGIST = [sys.executable, "-m", "keygist"]


@contextmanager
def running(*command, **options):
    process = psutil.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for own in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    own.kill()
        process.communicate()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found


def size_of(path):
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(*options):
    """The server's address."""
    environment = {name: value for name, value in os.environ.items() if name != "KEYGIST_TOKEN"}
    pipes = {"stderr": subprocess.PIPE, "text": True, "env": environment}
    with running(*KEYGIST, "serve", "--port", 0, *options, **pipes) as process:
        said = process.stderr.readline()
        address = re.fullmatch(r"serving on (http://127\.0\.0\.1:\d+)\n", said)
        assert address, said
        yield address[1]
