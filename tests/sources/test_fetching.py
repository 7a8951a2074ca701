import base64
import gzip
import logging
import shutil
import ssl
import subprocess
import threading
import time
import tracemalloc
import zlib

import httpx2
import pytest
from support.tools import FIXTURES, files, run_cli

from wikic.errors import SourceError
from wikic.sources import Policy, Stored, addresses
from wikic.sources.fetching import Fetcher
from wikic.sources.web import Web

FACT = "Fenwick Lock is a canal lock that opened in 1902."
HOSTS = {"public.test": ["93.184.216.34"], "office.test": ["10.0.0.7"], "both.test": ["93.184.216.34", "10.0.0.7"]}


def mocked(pages, **policy):
    """A fetcher that touches no network, and the requests that it makes."""
    asked = []

    def answer(request):
        asked.append(request)
        target = pages.get(str(request.url.copy_with(userinfo=b"")))
        return httpx2.Response(302, headers={"location": target}) if target else httpx2.Response(200, text=FACT)

    return Fetcher(Policy(**policy), httpx2.MockTransport(answer), lambda host: HOSTS.get(host, []), pause=0), asked


def store(wiki, *sources, **options):
    return wiki.ingest(*sources, compile=False, **options).sources


@pytest.mark.parametrize(
    "target",
    ["office.test", "both.test", "127.0.0.1", "192.168.1.1", "[::1]", "[::ffff:10.0.0.7]", "100.64.0.1", "localhost"],
)
def test_a_public_page_cannot_redirect_to_a_private_address(target):
    fetcher, asked = mocked({"https://public.test/": f"http://{target}/"})
    with pytest.raises(SourceError, match="a private address"):
        fetcher.fetch("https://public.test/")
    assert [request.url.host for request in asked] == ["public.test"]


def test_a_typed_private_address_may_redirect_inward_but_not_by_way_of_a_public_one():
    hops = {"http://office.test/a": "/b", "http://office.test/c": "https://public.test/"}
    fetcher, _ = mocked({**hops, "https://public.test/": "http://office.test/b"})
    assert fetcher.fetch("http://office.test/a").url == "http://office.test/b"
    with pytest.raises(SourceError, match="a private address"):
        fetcher.fetch("http://office.test/c")


def test_private_addresses_can_be_refused_even_when_typed(wiki, site):
    [result] = store(wiki, site.article("/", FACT), allow_private=False)
    assert "private address" in result.error
    assert site.requests == []


def test_a_name_that_resolves_to_a_private_address_only_on_connecting_is_refused(site):
    fetcher = Fetcher(Policy(allow_private=False), resolver=lambda host: HOSTS["public.test"])
    with pytest.raises(SourceError, match="private address"):
        fetcher.fetch(f"http://localhost:{site.server_port}/")
    assert site.requests == []


def test_only_http_and_https_are_fetched():
    fetcher, asked = mocked({"https://public.test/": "ftp://public.test/a"})
    for url in ("file:///notes.txt", "https://public.test/"):
        with pytest.raises(SourceError, match="Only http and https"):
            fetcher.fetch(url)
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("typed", "fetched"),
    [
        ("https://arxiv.org/abs/2401.01234v2", "https://arxiv.org/pdf/2401.01234v2"),
        ("http://arxiv.org/abs/hep-th/9901001", "https://arxiv.org/pdf/hep-th/9901001"),
        ("https://github.com/a/b/blob/main/d/x.md?plain=1", "https://raw.githubusercontent.com/a/b/main/d/x.md"),
        ("https://gist.github.com/a/0123abcd", "https://gist.githubusercontent.com/a/0123abcd/raw"),
    ],
)
def test_a_link_to_a_page_about_a_document_fetches_the_document(typed, fetched, tmp_path):
    fetcher, asked = mocked({})
    incoming = Web(Policy(), Stored(tmp_path), [], fetcher).read(typed)
    assert [str(request.url) for request in asked] == [fetched]
    assert (incoming.url, incoming.identity) == (typed, addresses.canonical(fetched))


def test_spellings_of_one_address_are_one_source():
    same = ["HTTPS://Public.test:443/灯?b=2&a=1#top", "https://u:p@public.test/%e7%81%af?a=1&utm_source=x&b=2&fbclid=9"]
    assert len({addresses.canonical(url) for url in same}) == 1
    assert addresses.canonical("https://public.test/?id=1") != addresses.canonical("https://public.test/?id=2")


def test_tracking_parameters_and_redirects_lead_to_one_source(wiki, site):
    url = site.article("/lock", FACT)
    site.pages["/short"] = (301, {"Location": "/lock?utm_medium=mail"}, b"")
    assert [r.status for r in store(wiki, site.url + "/short", url + "?gclid=1")] == ["added", "unchanged"]
    site.article("/lock", FACT, "It is 60 m long.")
    assert store(wiki, url)[0].status == "updated"
    assert len(list((wiki.path / "_meta/sources").iterdir())) == 1


def test_an_address_that_redirects_somewhere_new_gives_a_new_version(wiki, site):
    for version, status in (("/v1", "added"), ("/v2", "updated")):
        site.article(version, f"{FACT} See {version}.")
        site.pages["/latest"] = (302, {"Location": version}, b"")
        assert store(wiki, site.url + "/latest")[0].status == status


def test_credentials_are_used_and_never_stored_logged_or_shown(wiki, site, caplog):
    site.article("/lock", FACT)
    base = site.url.replace("//", "//ada:hunter2@")
    with caplog.at_level(logging.INFO):
        report = wiki.ingest(
            f"{base}/lock?access_token=hunter2", f"{base}/missing?api_key=hunter2", "http://a:hunter2/x@"
        )
    assert [result.status for result in report.sources] == ["added", "failed", "failed"]
    assert site.requests[0][1]["Authorization"] == "Basic " + base64.b64encode(b"ada:hunter2").decode()
    stored = b"".join(file.read_bytes() for file in wiki.path.rglob("*") if file.is_file())
    assert b"hunter2" not in stored + f"{report} {caplog.text}".encode()


def test_credentials_do_not_follow_a_redirect_to_another_host():
    fetcher, asked = mocked(
        {"https://public.test/": "https://public.test/a", "https://public.test/a": "https://b.test/"}
    )
    fetcher.fetch("https://ada:secret@public.test/")
    assert ["authorization" in request.headers for request in asked] == [True, True, False]


def test_a_signed_redirect_target_is_not_the_sources_address():
    fetcher, _ = mocked({"https://public.test/a": "https://cdn.test/9?X-Amz-Signature=s"})
    assert fetcher.fetch("https://public.test/a").url == "https://public.test/a"


def test_the_content_decides_the_type(wiki, site):
    site.pages["/get"] = (200, {"Content-Type": "text/html"}, (FIXTURES / "waterworks.pdf").read_bytes())
    assert store(wiki, site.url + "/get")[0].raw.startswith("raw/papers/orvik-waterworks-")


def test_a_login_wall_is_refused_before_any_model_call(written, model, site):
    site.pages["/"] = (200, {"Content-Type": "text/html"}, b"<p>Turn on scripts and sign in to keep reading</p>")
    site.pages["/bare"] = b"Turn on scripts and sign in to keep reading"
    report = written.ingest(site.url, site.url + "/bare")
    assert all("login wall" in result.error for result in report.sources)
    assert report.usage.calls == 0
    assert not written.path.exists()
    assert store(written, site.url, force=True)[0].status == "added"


def _bare_deflate(data):
    return zlib.compress(data)[2:-4]


@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:])),
        ("deflate", zlib.compress),
        ("deflate", _bare_deflate),
        ("gzip, gzip", lambda data: gzip.compress(gzip.compress(data))),
    ],
)
def test_compressed_responses_are_unpacked(site, coding, pack):
    site.pages["/"] = (200, {"Content-Encoding": coding}, pack(FACT.encode() * 20_000))
    assert Fetcher(Policy()).fetch(site.url).data == FACT.encode() * 20_000


@pytest.mark.parametrize(
    ("page", "policy", "message"),
    [
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(FACT.encode())[:-12]), {}, "cut short"),
        ((200, {"Content-Length": "500"}, b"part"), {}, "cut short"),
        ((206, {}, b"part"), {}, "HTTP 206"),
        ((403, {}, b""), {}, "HTTP 403"),
        ((302, {"Location": "/"}, b""), {"max_redirects": 3}, "more than 3 times"),
        ((200, {"Content-Length": "900000000"}, b""), {}, "--max-megabytes"),
        ((200, {}, b"a" * 20_000), {"max_megabytes": 0.01}, "--max-megabytes"),
    ],
)
def test_a_download_that_is_not_whole_names_its_cause(site, page, policy, message):
    site.pages["/"] = page
    with pytest.raises(SourceError, match=message):
        Fetcher(Policy(**policy)).fetch(site.url)


def test_a_compression_bomb_is_refused_in_bounded_memory(site):
    site.pages["/small"] = b"a"
    site.pages["/"] = (200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(gzip.compress(bytes(10**7)) * 100))
    fetcher = Fetcher(Policy(max_megabytes=60))
    fetcher.fetch(site.url + "/small")
    tracemalloc.start()
    with pytest.raises(SourceError, match="unpacks to more"):
        fetcher.fetch(site.url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000_000


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nSlow: "])
def test_a_server_that_drips_meets_the_deadline(site, start):
    def drip(handler):
        handler.wfile.write(start)
        for _ in range(500):
            handler.wfile.write(b"a")
            time.sleep(0.02)
        handler.server.finished = True

    site.pages["/"], site.finished = drip, False
    with pytest.raises(SourceError, match="timed out"):
        Fetcher(Policy(timeout=0.2)).fetch(site.url)
    assert not site.finished


def test_a_stub_that_forwards_the_browser_is_a_redirect(wiki, site):
    site.pages["/old"] = b'<!doctype html><meta http-equiv="refresh" content="0; url=/new"><a href="/new">Go on</a>'
    [moved] = store(wiki, site.url + "/old")
    assert "404" in moved.error
    site.article("/new", FACT, headers={"Last-Modified": "Sun, 09 Mar 2031 10:00:00 GMT"})
    assert [result.status for result in store(wiki, site.url + "/old", site.url + "/new")] == ["added", "unchanged"]
    assert wiki.refresh(compile=False).ok
    assert not any("If-Modified-Since" in headers for path, headers in site.requests if path == "/old")


def test_a_stub_cannot_forward_to_a_private_address():
    stub = httpx2.MockTransport(
        lambda _: httpx2.Response(200, text='<meta http-equiv=refresh content="0;url=//office.test">')
    )
    with pytest.raises(SourceError, match="a private address"):
        Fetcher(Policy(), stub, HOSTS.__getitem__, pause=0).fetch("https://public.test/")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_certificates_are_verified(site, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    url = site.article("/", FACT).replace("http:", "https:")
    with pytest.raises(SourceError, match="certificate is not trusted"):
        Fetcher(Policy()).fetch(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert FACT.encode() in Fetcher(Policy()).fetch(url).data


def test_a_busy_server_is_asked_again(site):
    answers = [b"ready", (429, {"Retry-After": "0"}, b"")]
    site.pages["/"] = lambda handler: answers.pop()
    assert Fetcher(Policy()).fetch(site.url).data == b"ready"


def test_proxy_variables_are_honoured(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    site.pages[site.url + "/far"] = b"by proxy"
    assert Fetcher(Policy()).fetch(site.url + "/far").data == b"by proxy"
    monkeypatch.setenv("ALL_PROXY", site.url.replace("http", "socks"))
    with pytest.raises(SourceError, match="ALL_PROXY"):
        Fetcher(Policy()).fetch(site.url)


def test_a_list_of_urls_is_fetched_two_at_a_time_from_one_host(wiki, site, note):
    pair, active, seen = threading.Barrier(2, timeout=20), set(), []

    def page(handler):
        active.add(handler.path)
        pair.wait()
        seen.append(len(active))
        pair.wait()
        active.discard(handler.path)
        return f"{FACT} This is {handler.path}.".encode()

    site.pages["/"] = page
    urls = [f"{site.url}/?page={number}" for number in range(6)]
    results = store(wiki, note("urls.txt", "# To read\r\n" + "\r\n".join(urls)))
    assert [(result.input, result.status) for result in results] == [(url, "added") for url in urls]
    assert max(seen) == 2


def test_the_command_reports_a_failed_url_and_keeps_the_rest(tmp_path, site):
    done = run_cli("ingest", "--no-compile", site.url + "/missing", "-", stdin=FACT)
    assert done.returncode == 1
    assert "HTTP 404" in done.stderr and "Traceback" not in done.stderr
    assert any(FACT.encode() in data for data in files(tmp_path / "wiki").values())
