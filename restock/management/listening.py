"""Opening the port, with a plain word on why it cannot be opened."""

import errno
import socket

from django.core.management import CommandError

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError("A port is a number from 0 to 65535.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is taken. Choose another, such as --port {port + 1}.") from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # Connections inherit this. Without it a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
