"""Listens, until a signal says to finish the requests in hand and stop."""

import socket
import ssl

import uvicorn

from hardwon.model.errors import BadConfig
from hardwon.server.app import build
from hardwon.server.service import Service


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadConfig(f"Nothing can listen on {host}, port {port}.", "Choose another --host or --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(service: Service, certificate: str | None = None, key: str | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        build(service),
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=15,
    )
    try:
        config.load()
    except (ssl.SSLError, FileNotFoundError) as error:
        raise BadConfig("The TLS certificate and key do not load.", "Give a matching pair of PEM files.") from error
    return uvicorn.Server(config)
