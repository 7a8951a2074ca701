"""Small helpers for tests."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "fixtures" / "raw"


def command(*arguments):
    return [sys.executable, "-m", "wikic", *map(str, arguments)]


def environment():
    return {**os.environ, "PYTHONPATH": str(ROOT / "src")}


def run_cli(*arguments, stdin=""):
    """Run `wikic` as a process."""
    return subprocess.run(command(*arguments), input=stdin, capture_output=True, encoding="utf-8", env=environment())


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    done = subprocess.run(["git", "-C", folder, *identity, *arguments], capture_output=True, encoding="utf-8")
    assert not (check and done.returncode), done.stderr
    return done.stdout


def files(root, skip=()):
    """Every file of a wiki outside `.wikic` and `.git`, with its bytes."""
    paths = {file.relative_to(root).as_posix(): file for file in sorted(Path(root).rglob("*")) if file.is_file()}
    return {path: file.read_bytes() for path, file in paths.items() if not path.startswith((".wikic/", ".git/", *skip))}


def pages(root):
    """Each page's text by its path, but for the pages of sources."""
    skipped = ("raw/", "_", "sources/")
    return {path: data.decode() for path, data in files(root, skipped).items() if "/" in path and path.endswith(".md")}


def edit(file, old, new):
    text = file.read_bytes().decode()
    assert old in text, text
    file.write_bytes(text.replace(old, new, 1).encode())


def lint_errors(wiki):
    return [finding for finding in wiki.lint().findings if finding.severity == "error"]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serve(folder):
    """Serve a folder on loopback. Yields its URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder)))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def assert_settled(wiki):
    """A full compile changes nothing, and lint finds no error."""
    before = files(wiki.path)
    shutil.rmtree(wiki.path / ".wikic")
    wiki.compile()
    assert files(wiki.path) == before
    assert not lint_errors(wiki)
