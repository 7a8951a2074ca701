"""Which addresses are private, and watching over the connections of one download."""

import ipaddress
import re
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from wikic.errors import SourceError

Resolver = Callable[[str], Sequence[str]]
_FAKE = (ipaddress.ip_network("198.18.0.0/15"), ipaddress.ip_network("fdfe:dcba:9876::/48"))
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def resolve(host: str) -> list[str]:
    """A host's addresses. None where it is unknown here, as it may be behind a proxy."""
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []


def is_private(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 or int(ip) >> 32 == 0 else None
        ip = ip.ipv4_mapped or ip.sixtofour or embedded or ip
    return not ip.is_global or ip.is_multicast


def privacy(host: str, resolver: Resolver) -> list[bool]:
    """For each address of a host, whether it is private."""
    try:
        return [is_private(host)]
    except ValueError:
        local = f".{host}".rstrip(".").endswith((".localhost", ".local", ".internal"))
        return [is_private(address) for address in resolver(host)] or ([True] if local else [])


def is_fake(host: str, resolver: Resolver) -> bool:
    """Whether a name resolves into the range where a proxy such as Clash makes up an address for every host."""
    named = re.search(r"[A-Za-z]", host) and ":" not in host
    found = [ipaddress.ip_address(address.partition("%")[0]) for address in resolver(host)] if named else []
    return bool(found) and all(any(address in made_up for made_up in _FAKE) for address in found)


def fake_refusal(host: str) -> SourceError:
    return SourceError(
        f"{host} resolves into 198.18.0.0/15, as every name does behind a fake-IP proxy such as Clash, so it cannot be "
        "told from a private address. Set HTTPS_PROXY and HTTP_PROXY to the proxy's port, or turn its fake-IP mode off."
    )


def refusal(host: str, redirected: bool) -> SourceError:
    if redirected:
        return SourceError(f"It redirects to {host}, a private address. If you trust that, ingest it by its own URL.")
    return SourceError(f"{host} is a private address, and those are not allowed here. Use a public URL or a file.")


class Guard:
    """Holds one download to its deadline however slowly the server sends, and checks whom it really reached."""

    def __init__(self, seconds: float) -> None:
        self._left, self._since = min(seconds, 1e6), 0.0
        self._sockets: list[socket.socket] = []
        self._timer: threading.Timer | None = None
        self.expired = False

    def __enter__(self) -> float:
        """The clock runs only inside the block, so waiting for a turn at a host is free. Gives the time left."""
        self._since, self._timer = time.monotonic(), threading.Timer(self._left, self.expire)
        self._timer.daemon = True
        self._timer.start()
        return max(self._left, 0.001)

    def __exit__(self, *error: object) -> None:
        self._left -= time.monotonic() - self._since
        self.expired = self.expired or self._left <= 0
        if self._timer:
            self._timer.cancel()

    def expire(self) -> None:
        self.expired = True
        for connection in self._sockets:
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def trace(self, host: str, if_private: SourceError | None) -> Callable[[str, dict[str, Any]], None]:
        """An httpx2 trace hook. A name may resolve differently the second time, so the peer is checked too."""
        direct = False

        def observe(event: str, details: dict[str, Any]) -> None:
            nonlocal direct
            if event.endswith("connect_tcp.started"):
                direct = details["host"] == host
            elif event.endswith(("connect_tcp.complete", "start_tls.complete")):
                stream = details["return_value"]
                self._sockets.append(stream.get_extra_info("socket"))
                if if_private and direct and is_private(stream.get_extra_info("server_addr")[0]):
                    stream.close()
                    raise if_private

        return observe
