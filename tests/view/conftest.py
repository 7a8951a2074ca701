import os
import shutil
from contextlib import ExitStack

import pytest
from support.tools import FIXTURES

from wikic import Wiki
from wikic.view import Viewer

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"  # noqa: E501
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # The quickest first.


@pytest.fixture(scope="session")
def _compiled(tmp_path_factory):
    root = tmp_path_factory.mktemp("compiled") / "wiki"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", "1930780800")
        assert Wiki(root, model="", base=[]).ingest(*sorted(FIXTURES.glob("*.md"))).ok
    return root


@pytest.fixture
def valley(_compiled, tmp_path):
    """A copy of the wiki that the Markdown fixtures compile to."""
    return Wiki(shutil.copytree(_compiled, tmp_path / "valley"))


@pytest.fixture
def by_hand(tmp_path):
    """Makes a wiki that wikic never touched, from paths and their contents."""

    def make(files):
        for path, content in {"index.md": "# Index\n", **files}.items():
            file = tmp_path / "kept" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Wiki(tmp_path / "kept")

    return make


@pytest.fixture
def viewer(valley):
    with Viewer(valley, port=0) as running:
        yield running


@pytest.fixture(params=["served", "static"])
def publish(request, tmp_path):
    """Gives the URL of a wiki's site: served by the viewer, and then exported to disk."""
    with ExitStack() as running:

        def url_of(wiki):
            if request.param == "served":
                return running.enter_context(Viewer(wiki, port=0)).url
            wiki.export("html", tmp_path / "the site")
            return (tmp_path / "the site").as_uri() + "/"

        yield url_of


@pytest.fixture
def site(publish, valley):
    return publish(valley)


@pytest.fixture
def tall(wiki, note):
    """A wiki whose page entities/gull-tower.md is several screens long."""
    rooms = (f"Gull Tower has a room number {n} with {n * 3} windows." for n in range(1, 70))
    wiki.ingest(note("tower", "# Gull Tower\n\nGull Tower is a stone tower.\n\n" + "\n\n".join(rooms)))
    return wiki


@pytest.fixture(scope="session")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="The browser tests need playwright, from the dev extra.")
    names = (os.environ.get("WIKIC_TEST_BROWSER", ""), *BROWSERS)
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("No Chromium on PATH. Install one, or name it in WIKIC_TEST_BROWSER.")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET.split())


@pytest.fixture(scope="session")
def _window(browser):
    return browser.new_page()


@pytest.fixture
def tab(_window):
    """A browser tab, shared since opening one costs more than most tests. An error in a script fails the test."""
    errors = []

    def note(error):
        errors.append(error)

    _window.on("pageerror", note)
    yield _window
    _window.goto("about:blank")
    _window.remove_listener("pageerror", note)
    _window.mouse.move(0, 0)
    assert not errors


@pytest.fixture
def new_tab(browser):
    """Opens a tab of its own, for a test that changes the browser's settings."""
    errors = []
    with ExitStack() as opened:

        def open_tab(**settings):
            page = opened.enter_context(browser.new_page(**settings))
            page.on("pageerror", lambda error: errors.append(error))
            return page

        yield open_tab
    assert not errors
