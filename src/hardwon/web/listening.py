"""Opens a port to serve on."""

import os
import socket
import zlib

from hardwon.model.errors import BadConfig

_USUAL_PORTS = range(20_000, 30_000)  # below those that systems hand out, and none that a browser refuses


def listen(host: str, port: int, remedy: str = "Choose another --host or --port.") -> socket.socket:
    """Return a listening socket. Raises BadConfig, with `remedy`, if the address cannot be bound."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadConfig(f"Nothing can listen on {host}, port {port}.", remedy) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_as_before(*folders: str) -> socket.socket:
    """Listen on loopback, at the port that these folders always get or, if that is taken, at any free one."""
    usual = _USUAL_PORTS[zlib.crc32(os.fsencode("\0".join(folders))) % len(_USUAL_PORTS)]
    try:
        return listen("127.0.0.1", usual)
    except BadConfig:
        return listen("127.0.0.1", 0, "Check that loopback is up.")
