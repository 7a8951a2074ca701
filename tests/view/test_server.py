"""What the viewer's server answers, and what it refuses."""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest
from support.tools import command, environment, files, run_cli

from wikic import UsageError
from wikic.export.site.addresses import of_media
from wikic.view import Viewer


def ask(url, path, method="GET", body=None, **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    return response


def test_it_answers_only_under_a_loopback_name(viewer):
    port = urlsplit(viewer.url).port
    answer = ask(viewer.url, "/", Host=f"localhost:{port}")
    assert answer.status == 200
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert answer.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    for name in ("wiki.invalid", f"localhost.wiki.invalid:{port}", ""):
        refused = ask(viewer.url, "/data/pages.js", Host=name)
        assert (refused.status, "Tarn" in refused.text) == (403, False)


def test_it_takes_a_request_only_from_its_own_origin(viewer):
    own, body = viewer.url.rstrip("/"), json.dumps({"text": "arches", "most": 1})
    assert json.loads(ask(viewer.url, "/search", "POST", body, Origin=own).text)[0]["title"] == "Tarn Bridge"
    for headers in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "http://wiki.invalid"}):
        assert ask(viewer.url, "/search", "POST", body, **headers).status == 403
    for path, wrong, status in (("/search", "{", 400), ("/search", '{"text": 1}', 400), ("/other", "{}", 404)):
        assert ask(viewer.url, path, "POST", wrong, Origin=own).status == status


def test_it_serves_nothing_outside_the_wiki_and_no_dot_folder(by_hand, tmp_path):
    (tmp_path / "outside.md").write_text("juniper")
    wiki = by_hand(
        {"notes/a.md": "![](../.private/b.png) [[link]]", ".private/b.png": "juniper", ".private/c.md": "juniper"}
    )
    (wiki.path / "notes/link.md").symlink_to(tmp_path / "outside.md")
    (wiki.path / "notes/hidden.md").symlink_to(wiki.path / ".private/c.md")
    paths = ["/../outside.md", "/wiki/../../outside.html", "/wiki/%2e%2e/outside.html", "/static/../routes.py"]
    paths += ["/.private/c.md", "/wiki/.private/c.html", f"/{of_media('.private/b.png')}", "/%00", "/data/../x.js"]
    with Viewer(wiki, port=0) as viewer:
        for path in [*paths, "/wiki/notes/link.html", "/wiki/notes/hidden.html"]:
            assert ask(viewer.url, path).status == 404, path
        for path in ("/wiki/notes/a.html", "/data/text-0.js", "/"):
            answer = ask(viewer.url, path)
            assert (answer.status, "juniper" in answer.text) == (200, False)


def test_viewing_leaves_no_trace_and_takes_no_changes(by_hand):
    wiki = by_hand({"notes/a.md": "# A\n"})
    before = sorted(wiki.path.rglob("*")), files(wiki.path)
    with Viewer(wiki, port=0) as viewer:
        assert [ask(viewer.url, path).status for path in ("/", "/health.html", "/wiki/notes/a.html")] == [200] * 3
        assert [ask(viewer.url, "/wiki/notes/a.html", verb).status for verb in ("PUT", "DELETE", "HEAD")] == [
            501,
            501,
            200,
        ]
    assert (sorted(wiki.path.rglob("*")), files(wiki.path)) == before


def test_it_follows_an_ingest_a_removal_and_a_broken_schema(viewer, valley, note):
    address, version = quote("/wiki/entities/gull-tower.html"), ask(viewer.url, "/version").text
    assert ask(viewer.url, address).status == 404
    source = note("tower", "# Gull Tower\n\nGull Tower is a stone tower. Gull Tower is 31 m tall.")
    valley.ingest(source)
    assert "31 m tall" in ask(viewer.url, address).text
    assert ask(viewer.url, "/version").text != version
    valley.rm(source)
    assert ask(viewer.url, address).status == 404

    schema = (valley.path / "SCHEMA.md").read_bytes()
    (valley.path / "SCHEMA.md").write_text("---\nmax_lines: many\n---\n")
    answer = ask(viewer.url, "/")
    assert (answer.status, "max_lines" in answer.text) == (503, True)
    (valley.path / "SCHEMA.md").write_bytes(schema)
    assert ask(viewer.url, "/").status == 200


def test_a_port_in_use_is_an_error_only_when_it_was_asked_for(viewer, valley, monkeypatch):
    port = urlsplit(viewer.url).port
    with pytest.raises(UsageError, match="--port"):
        Viewer(valley, port)
    monkeypatch.setattr("wikic.view.server.DEFAULT_PORT", port)
    with Viewer(valley) as second:
        assert second.url != viewer.url


@pytest.mark.skipif(sys.platform == "win32", reason="It is stopped by a signal.")
def test_the_command_opens_a_browser_and_stops_cleanly(valley):
    settings = environment() | {"BROWSER": "echo opened %s"}
    arguments = command("view", "--wiki", valley.path, "--port", 0, "--json")
    with subprocess.Popen(
        arguments,
        stdout=subprocess.PIPE,
        text=True,
        env=settings,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = json.loads("".join(process.stdout.readline() for _ in range(3)))["url"]
            assert process.stdout.readline() == f"opened {url}\n"
            assert "Tarn Bridge" in ask(url, "/").text
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_the_command_says_when_there_is_no_wiki():
    done = run_cli("view", "--no-open", "--port", 0)
    assert (done.returncode, "There is no wiki" in done.stderr) == (2, True)
