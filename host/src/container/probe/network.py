"""Reaching A0 over the container's own loopback."""

import contextlib
import socket
import threading
import time

from link import Channel, Reply, Request


def await_health(channel: Channel, request: Request, _body: bytes) -> Reply:
    """Whether A0 became healthy in time."""
    deadline = time.monotonic() + request["seconds"]
    while (left := min(deadline - time.monotonic(), 60)) > 0:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", request["port"]), left) as server:
            server.sendall(b"GET /api/health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            with server.makefile("rb") as answer:
                if answer.read().split(b" ", 2)[1:2] == [b"200"]:
                    return True, b""
        if channel.cancelled.wait(0.05):
            break
    return False, b""


def connect(channel: Channel, request: Request, _body: bytes) -> Reply:
    """Relays one connection, until either end closes it."""
    with socket.create_connection(("127.0.0.1", request["port"])) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=_forward, args=(channel, server), daemon=True).start()
        while data := server.recv(64 << 10):
            channel.send(data)
    return True, b""


def _forward(channel: Channel, server: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := channel.receive():
            server.sendall(data)
        server.shutdown(socket.SHUT_RDWR)
