"""Listening on a port until Ctrl-C."""

import socket

import uvicorn
from fastapi import FastAPI

from svodka.errors import SvodkaError
from svodka.web.access import Access


def listen(access: Access, port: int) -> socket.socket:
    """Take the port first, so that a busy one is a plain message and port 0 can be told."""
    family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
    try:
        listener = socket.create_server((access.host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while attempting")[0].rstrip(".")
        raise SvodkaError(
            f"cannot listen on {access.host}, port {port}: {cause}; try another --port or --host"
        ) from error
    # Connections inherit this; without it a small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket, access: Access) -> str:
    host = "localhost" if access.listens_everywhere else access.host
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"


def server_for(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="warning", ws="none", server_header=False, timeout_graceful_shutdown=3
    )
    return uvicorn.Server(config)
