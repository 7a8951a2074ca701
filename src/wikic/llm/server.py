"""An OpenAI-compatible server: its address, its key, and one HTTP request to it.

OpenAI's own package is not used, since importing it takes longer than most operations and wikic only posts JSON.
"""

import json
import os
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from wikic.llm.answerer import Disconnected, TimedOut, Unreachable
from wikic.llm.responses import brief, classify, embedded_error
from wikic.version import __version__

TIMEOUT = 600.0


def _account_headers() -> dict[str, str]:
    """The headers that OpenAI's clients take from the environment. OPENAI_CUSTOM_HEADERS has a `Name: value` a line."""
    lines = [
        f"OpenAI-Organization: {os.environ.get('OPENAI_ORG_ID', '')}",
        f"OpenAI-Project: {os.environ.get('OPENAI_PROJECT_ID', '')}",
        *os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines(),
    ]
    fields = (line.partition(":") for line in lines)
    return {name.strip().lower(): value.strip() for name, _, value in fields if value.strip()}


class Server:
    """`setting` names the variable that the address came from, for messages."""

    def __init__(self, url: str, key: str, setting: str = "OPENAI_BASE_URL") -> None:
        self._key, self._setting = key.strip(), setting
        self._headers = {"user-agent": f"wikic/{__version__}", "authorization": f"Bearer {self._key or 'none'}"}
        try:
            self._connect(url.strip())
        except Exception as error:  # The HTTP library raises several kinds for bad addresses and proxies.
            raise Unreachable(f"Cannot use {setting}: {error}. Check it and the proxy variables.") from None

    @classmethod
    def from_environment(cls) -> "Server":
        url, key = os.environ.get("OPENAI_BASE_URL", ""), os.environ.get("OPENAI_API_KEY", "")
        if not url and not key:
            raise Unreachable(
                "A model is named, but no server. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local one."
            )
        server = cls(url or "https://api.openai.com/v1", key)
        server._headers |= _account_headers()
        return server

    def _connect(self, url: str) -> None:
        import ssl

        import httpx2

        address = urlsplit(url)
        if address.scheme not in ("http", "https"):
            raise ValueError("it does not begin with http:// or https://")
        query, hostname = dict(parse_qsl(address.query)), address.hostname or ""
        # Azure's portal gives the address of the resource, or that of one call with its api-version.
        is_azure = "api-version" in query or hostname.endswith(".azure.com")
        if is_azure and self._key:
            self._headers["api-key"] = self._key
        path = address.path.rstrip("/").removesuffix("/chat/completions") or ("/openai/v1" if is_azure else "")
        is_local = hostname in ("localhost", "127.0.0.1", "::1")
        self.origin = f"{address.scheme}://{address.netloc}"
        self.host = address.netloc.rpartition("@")[2] + path
        self.is_self_hosted = is_local or address.scheme == "http"
        self._client = httpx2.Client(
            base_url=self.origin + path,
            params=query,
            follow_redirects=True,
            limits=httpx2.Limits(max_connections=None),
            # A proxy from the environment would be used even for this machine.
            trust_env=not is_local,
            # Plain HTTP to this machine needs no certificates loaded.
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_local and address.scheme == "http" else True,
        )

    def request(self, path: str, body: dict[str, Any] | None = None, timeout: float | None = None) -> Any:
        """What a POST of `body` returns, or a GET without one: JSON data, or else text. Raises a fitting ModelError."""
        import httpx2

        method, limits = "GET" if body is None else "POST", httpx2.Timeout(timeout or TIMEOUT, connect=10)
        try:
            response = self._client.request(method, path, json=body, headers=self._headers, timeout=limits)
        except httpx2.ReadTimeout:
            raise TimedOut(f"The model at {self.host} did not answer in time. Check the server.") from None
        except (UnicodeEncodeError, httpx2.LocalProtocolError):
            raise Unreachable("The API key has a character that no key has. Copy it again.") from None
        except httpx2.HTTPError as error:
            cause = brief(error) or type(error).__name__
            raise Disconnected(
                f"Cannot reach the model at {self.host} ({cause}). Start it, or check {self._setting}."
            ) from None
        try:
            data = response.json()
        except ValueError:
            data = response.text
        if not response.is_success:
            raise classify(self.host, response.status_code, self._redacted(data), response.headers)
        if found := embedded_error(data):
            raise classify(self.host, found[0], self._redacted(found[1]), {})
        return data

    def _redacted(self, error: object) -> Any:
        """Some servers repeat the key in an error."""
        return json.loads(json.dumps(error).replace(self._key, "…")) if len(self._key) > 7 else error
