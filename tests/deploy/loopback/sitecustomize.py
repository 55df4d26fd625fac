"""On the emulator's PYTHONPATH. Its APIs are named ID.execute-api.localhost, and no other host may be looked up."""

import socket

_resolve = socket.getaddrinfo


def loopback_only(host, *rest, **options):
    if host != "127.0.0.1" and not f".{host}".endswith(".localhost"):
        raise socket.gaierror(socket.EAI_NONAME, f"{host} is not on this machine")
    return _resolve("127.0.0.1", *rest, **options)


if __name__ == "sitecustomize":
    socket.getaddrinfo = loopback_only
