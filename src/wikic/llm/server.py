"""An OpenAI-compatible server: its address, its key, and one HTTP request to it."""

import json
import os
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from wikic.errors import ModelError
from wikic.llm.answerer import Disconnected, TimedOut, Unreachable
from wikic.llm.responses import classify, embedded_error

TIMEOUT = 600.0


class Server:
    """`setting` names the variable that the address came from, for messages."""

    def __init__(self, url: str, key: str, setting: str = "OPENAI_BASE_URL") -> None:
        self._key, self._setting = key.strip(), setting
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
        return cls(url or "https://api.openai.com/v1", key)

    def _connect(self, url: str) -> None:
        import ssl

        import openai

        address = urlsplit(url)
        if address.scheme not in ("http", "https"):
            raise ValueError("it does not begin with http:// or https://")
        query, hostname = dict(parse_qsl(address.query)), address.hostname or ""
        # Azure's portal gives the address of the resource, or that of one call with its api-version.
        is_azure = "api-version" in query or hostname.endswith(".azure.com")
        path = address.path.rstrip("/").removesuffix("/chat/completions") or ("/openai/v1" if is_azure else "")
        is_local = hostname in ("localhost", "127.0.0.1", "::1")
        self.origin = f"{address.scheme}://{address.netloc}"
        self.host = address.netloc.rpartition("@")[2] + path
        self.is_self_hosted = is_local or address.scheme == "http"
        # A proxy from the environment would be used even for this machine. Plain HTTP needs no certificates loaded.
        trusted = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if address.scheme == "http" else True
        self._client = openai.OpenAI(
            base_url=self.origin + path,
            api_key=self._key or "none",
            default_query=query,
            default_headers={"api-key": self._key} if is_azure and self._key else None,
            http_client=openai.DefaultHttpxClient(trust_env=False, verify=trusted) if is_local else None,
            max_retries=0,
        )

    def request(self, path: str, body: dict[str, Any] | None = None, timeout: float | None = None) -> Any:
        """The JSON that a POST of `body` returns, or a GET without one. Raises the ModelError that fits."""
        import openai

        limits: Any = {"timeout": openai.Timeout(timeout or TIMEOUT, connect=10)}
        try:
            if body is None:
                data = self._client.get(path, cast_to=object, options=limits)
            else:
                data = self._client.post(path, cast_to=object, body=body, options=limits)
        except openai.APIConnectionError as error:
            if type(error.__cause__).__name__ == "ReadTimeout":
                raise TimedOut(f"The model at {self.host} did not answer in time. Check the server.") from None
            raise Disconnected(f"Cannot reach the model at {self.host}. Start it, or check {self._setting}.") from None
        except openai.APIStatusError as error:
            raise classify(self.host, error.status_code, self._redacted(error.body), error.response.headers) from None
        except UnicodeEncodeError:
            raise Unreachable("The API key has a character that no key has. Copy it again.") from None
        except ValueError:
            raise ModelError(f"{self.host} sent something that is not JSON. Check {self._setting}.") from None
        if found := embedded_error(data):
            raise classify(self.host, found[0], self._redacted(found[1]), {})
        return data

    def _redacted(self, error: object) -> Any:
        """Some servers repeat the key in an error."""
        return json.loads(json.dumps(error).replace(self._key, "…")) if len(self._key) > 7 else error
