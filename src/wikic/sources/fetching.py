"""Downloading a URL: within limits, politely, and never from a public address into a private one."""

import html
import logging
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from typing import cast
from urllib.request import getproxies

import httpx2
from protego import Protego

from wikic.errors import SourceError
from wikic.sources import addresses, network, streams
from wikic.sources.policy import Policy
from wikic.version import __version__

_AGENT = "wikic"
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; wikic/{__version__})",
    "Accept": "text/html,application/xhtml+xml,text/markdown,application/pdf,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_REFRESH = re.compile(rb"(?i)<meta\s[^<>]*http-equiv=[\"']?refresh[^<>]*>")
_PER_HOST = 2
_PAUSE = 0.25
_RETRIES = 2
_LONGEST_WAIT = 30
_SAVE = "Save the page from a browser and ingest the file."


class Gone(SourceError):
    """The server says that there is no such page."""


class Disallowed(SourceError):
    """robots.txt keeps programs from the page."""


class _Refused(SourceError):
    """The server refuses the request itself, so asking later would not help."""


@dataclass(frozen=True)
class Download:
    """`url` is the last address of the redirects that can be asked for again, in its shown form."""

    url: str
    data: bytes
    media_type: str
    charset: str
    file_name: str
    validators: tuple[str, ...]


def _redact(record: logging.LogRecord) -> bool:
    """httpx2 logs each URL whole."""
    if isinstance(record.args, tuple):
        record.args = tuple(addresses.shown(str(a)) if isinstance(a, httpx2.URL) else a for a in record.args)
    return True


logging.getLogger("httpx2").addFilter(_redact)


class _Host:
    """A few requests at a time, and their starts spaced out."""

    def __init__(self) -> None:
        self.slots, self._lock, self._next = threading.Semaphore(_PER_HOST), threading.Lock(), 0.0
        self.delay = 0.0

    def hold_off(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)

    def book(self, pause: float) -> float:
        """How long to wait for the next free turn."""
        with self._lock:
            wait = max(0.0, self._next - time.monotonic())
            self._next = time.monotonic() + wait + max(pause, self.delay)
            return wait


class Fetcher:
    """Shared by the threads of one operation."""

    def __init__(
        self,
        policy: Policy,
        transport: httpx2.BaseTransport | None = None,
        resolver: network.Resolver = network.resolve,
        pause: float = _PAUSE,
    ) -> None:
        self._policy, self._transport, self._resolver, self._pause = policy, transport, resolver, pause
        self._hosts: dict[str, _Host] = {}
        self._robots: dict[str, Protego] = {}
        self._robots_lock = threading.Lock()
        self._guards: set[network.Guard] = set()
        self._client: httpx2.Client | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()

    def close(self) -> None:
        """Also breaks off the downloads that are under way."""
        self._closed.set()
        for guard in list(self._guards):
            guard.expire()
        if self._client:
            self._client.close()

    def _connect(self) -> httpx2.Client:
        with self._lock:
            try:
                # No connection is reused, so that each one is seen by the guard of its download.
                limits = httpx2.Limits(max_keepalive_connections=0)
                self._client = self._client or httpx2.Client(transport=self._transport, headers=_HEADERS, limits=limits)
            except (ImportError, ValueError, httpx2.InvalidURL):
                raise SourceError(
                    "The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used. Give it as http://host:port, "
                    "or as socks5://host:port after `pip install socksio`."
                ) from None
            except OSError:
                raise SourceError("SSL_CERT_FILE or SSL_CERT_DIR names no certificates. Correct or unset it.") from None
            return self._client

    def fetch(
        self, url: str, validators: Sequence[str] = (), via: str = "", crawling: bool = False, as_it_is: bool = False
    ) -> Download | None:
        """None means that the page is as it was when it had these validators.

        `via` is the page or feed that gave the URL, which is then guarded as a redirect from there is. When `crawling`,
        robots.txt is obeyed. Unless taken `as_it_is`, the URL of a page about a document stands for the document.
        """
        guard = network.Guard(self._policy.timeout)
        self._guards.add(guard)
        try:
            return self._follow(
                httpx2.URL(url if as_it_is else addresses.document(url)), validators, guard, via, crawling
            )
        except (httpx2.InvalidURL, ValueError, OverflowError):
            raise SourceError("It is not a valid URL, or redirects to one that is not. Check the address.") from None
        except httpx2.HTTPError as error:
            raise self._late() if guard.expired else _unreachable(error) from None
        finally:
            self._guards.discard(guard)

    def _rules(self, url: httpx2.URL, via: str) -> Protego:
        """A site with no robots.txt allows everything, and one that fails to serve it allows nothing for now."""
        address = str(url.copy_with(raw_path=b"/robots.txt", fragment=None))
        with self._robots_lock:
            if address not in self._robots:
                try:
                    download = self.fetch(address, via=via)
                except (Gone, _Refused):
                    download = None
                rules = Protego.parse(download.data[:512_000].decode("utf-8-sig", "replace") if download else "")
                self._hosts.setdefault(url.host, _Host()).delay = min(rules.crawl_delay(_AGENT) or 0, _LONGEST_WAIT)
                self._robots[address] = rules
            return self._robots[address]

    def allows(self, url: str, via: str) -> bool:
        """False if robots.txt forbids the URL. Any other trouble shows when it is fetched."""
        try:
            return self._rules(httpx2.URL(url), via).can_fetch(url, _AGENT)
        except (SourceError, httpx2.InvalidURL):
            return True

    def _zone(self, url: httpx2.URL) -> tuple[bool, bool, bool]:
        """Whether any of a host's addresses is private, whether all are, and whether a fake-IP proxy made them up."""
        host = url.raw_host.decode()
        private = network.privacy(host, self._resolver)
        if any(private) and network.is_fake(host, self._resolver):
            return False, False, True
        return any(private), bool(private) and all(private), False

    def _late(self) -> SourceError:
        return SourceError(f"The download timed out after {self._policy.timeout:g} s. Raise that with --timeout.")

    def _follow(
        self, url: httpx2.URL, validators: Sequence[str], guard: network.Guard, via: str, crawling: bool
    ) -> Download | None:
        pairs = (validator.partition(": ") for validator in validators)
        conditions = {_CONDITIONS[name]: value for name, _, value in pairs if name in _CONDITIONS}
        _, inside, faked = self._zone(httpx2.URL(via)) if via else (True, True, True)
        may_be_private = self._policy.allow_private and inside
        may_be_fake = self._policy.allow_private and (inside or faked)
        lasting, forwarded = str(url), False
        for hop in range(self._policy.max_redirects + 1):
            if url.scheme not in ("http", "https"):
                raise SourceError(f"Only http and https are fetched, not {url.scheme}. Ingest it as a file.")
            if not url.host:
                raise httpx2.InvalidURL("no host")
            private, inside, faked = self._zone(url)
            refusal = (
                None if may_be_private or (faked and may_be_fake) else network.refusal(url.host, hop > 0 or bool(via))
            )
            if refusal and private:
                raise refusal
            if refusal and faked and not getproxies().keys() & {url.scheme, "all"}:
                raise network.fake_refusal(url.host)
            may_be_private, may_be_fake = may_be_private and inside, may_be_fake and (inside or faked)
            if crawling and not self._rules(url, via).can_fetch(str(url), _AGENT):
                raise Disallowed("robots.txt keeps programs from it. To read it anyway, ingest it by its own URL.")
            lasting = lasting if addresses.is_signed(str(url)) else str(url)
            with self._request(url, conditions, guard, refusal, 0 if may_be_private else self._pause) as response:
                if response.status_code == 304 and conditions:
                    return None
                if response.has_redirect_location:
                    url = _redirected(url, response.headers["location"])
                    continue
                download = self._download(response, lasting, guard)
            moved = _redirected(url, _forwarding(download.data))
            if addresses.shown(str(moved)) == addresses.shown(str(url)):
                # Asked with the page's validators, a stub before it would always say that nothing has changed.
                return replace(download, validators=()) if forwarded else download
            url, forwarded = moved, True
        raise SourceError(
            f"It redirects more than {self._policy.max_redirects} times. Check the address, or raise --max-redirects."
        )

    @contextmanager
    def _request(
        self, url: httpx2.URL, headers: dict[str, str], guard: network.Guard, refusal: SourceError | None, pause: float
    ) -> Iterator[httpx2.Response]:
        client, host = self._connect(), self._hosts.setdefault(url.host, _Host())
        extensions = {"trace": guard.trace(url.raw_host.decode(), refusal)}
        with host.slots:
            for attempt in range(_RETRIES + 1):
                if self._closed.wait(host.book(pause)) or guard.expired:
                    raise self._late()
                with (
                    guard as left,
                    client.stream(
                        "GET", url, headers=headers, timeout=httpx2.Timeout(left, connect=min(left, 20)),
                        extensions=extensions,
                    ) as response,
                ):  # fmt: skip
                    wait = _retry_after(response, attempt)
                    if wait is None or wait > min(left, _LONGEST_WAIT):
                        yield response
                        return
                host.hold_off(wait)

    def _download(self, response: httpx2.Response, url: str, guard: network.Guard) -> Download:
        _check_status(response)
        headers = response.headers
        if headers.get("content-length", "").isdecimal():
            self._policy.check_size(int(headers["content-length"]))
        # httpx2 would decompress without bound, so the stream is read as it was sent.
        chunks = streams.bounded(cast(httpx2.SyncByteStream, response.stream), self._policy)
        for coding in reversed(headers.get_list("content-encoding", split_commas=True)[:5]):
            if coding.lower() in ("gzip", "x-gzip", "deflate"):
                chunks = streams.inflated(chunks, self._policy)
            elif coding.lower() in ("br", "zstd", "compress"):
                raise SourceError(f"The server compressed it with {coding}, which was not asked for. {_SAVE}")
        data = streams.collect(chunks)
        if guard.expired:
            raise self._late()
        described = Message()
        for name in ("content-type", "content-disposition"):
            described[name] = headers.get(name, "")
        return Download(
            addresses.shown(url),
            data,
            described.get_content_type(),
            described.get_content_charset(""),
            described.get_filename("").replace("\\", "/").rpartition("/")[2] or addresses.file_name(url),
            tuple(f"{name}: {headers[name]}" for name in _CONDITIONS if name in headers and headers[name].isascii()),
        )


def _redirected(url: httpx2.URL, location: str) -> httpx2.URL:
    """Credentials go with a redirect only while it stays with their host and port, or moves up to TLS."""
    target = url.join(location)
    same = (target.host, target.port) == (url.host, url.port) and target.scheme in (url.scheme, "https")
    return target.copy_with(userinfo=url.userinfo) if same and url.userinfo and not target.userinfo else target


def _forwarding(page: bytes) -> str:
    """Where a stub page sends the browser at once, as static hosts do for a page that has moved."""
    stub = len(page) < 4000 and re.match(rb"(?i)\W{0,100}(?:!doctype|html|head|meta)", page)
    tag = stub and _REFRESH.search(re.sub(rb"(?is)<noscript.*?</noscript>|<!--.*?-->", b"", page))
    target = tag and re.search(rb"(?i)content=[\"']\s*[01]\s*;\s*url\s*=\s*'?([^\"'>]+)", tag[0])
    return html.unescape(target[1].decode(errors="replace")).strip() if target else ""


def _retry_after(response: httpx2.Response, attempt: int) -> float | None:
    if response.status_code not in (429, 502, 503, 504) or attempt == _RETRIES:
        return None
    asked = response.headers.get("retry-after", "")
    if moment := parsedate_tz(asked):  # By the server's own clock, if it shows that.
        now = parsedate_tz(response.headers.get("date", ""))
        return max(0, mktime_tz(moment) - (mktime_tz(now) if now else time.time()))
    return int(asked) if asked.isdecimal() else 0.5 * (attempt + 1)


def _check_status(response: httpx2.Response) -> None:
    status = response.status_code
    answer = f"The server answered HTTP {status} {httpx2.codes.get_reason_phrase(status)}".strip()
    if status in (404, 410):
        raise Gone(f"{answer}. Check the address.")
    if status in (401, 402, 403, 451):
        raise _Refused(f"{answer}: it wants a login, or turns programs away. {_SAVE}")
    if status == 429 or status >= 500:
        raise SourceError(f"{answer}. Try again later.")
    if status not in (200, 203):
        raise _Refused(f"{answer}. Check the address.")


def _unreachable(error: httpx2.HTTPError) -> SourceError:
    """Never with the error's own words, which may quote a URL with its credentials."""
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return SourceError("Its TLS certificate is not trusted. For a private authority, set SSL_CERT_FILE.")
    if isinstance(error, httpx2.TimeoutException):
        cause = "The connection timed out"
    elif isinstance(error, httpx2.ProxyError):
        cause = "The proxy refused the request"
    elif isinstance(error, httpx2.ConnectError):
        unknown = "name" in str(error).lower() or "getaddrinfo" in str(error)
        cause = "The host's name is unknown" if unknown else "No connection could be made"
    else:
        cause = "The server's answer was cut short or malformed"
    proxy = ", and the proxy variables" if getproxies().keys() & {"http", "https", "all"} else ""
    return SourceError(f"{cause}. Check the address and the network{proxy}.")
