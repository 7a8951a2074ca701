import os

import pytest
from support.model import MockModel

from wikic import Wiki

TODAY = 1930780800  # 2031-03-09


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's wiki, key, proxy, git or agent settings, or clock."""
    for name in list(os.environ):
        if name.startswith(("WIKI", "OPENAI_", "GIT_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(TODAY))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for name, folder in (("CLAUDE_CONFIG_DIR", "claude"), ("CODEX_HOME", "codex")):
        monkeypatch.setenv(name, str(tmp_path / "settings" / folder))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def wiki(tmp_path):
    """A wiki with the built-in compiler. The first ingest creates it."""
    return Wiki(tmp_path / "wiki")


@pytest.fixture
def model(monkeypatch):
    mock = MockModel()
    monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
    yield mock
    mock.close()


@pytest.fixture
def written(tmp_path, model):
    """The same wiki, with the mock model named."""
    return Wiki(tmp_path / "wiki", model="mock")


@pytest.fixture(params=["wiki", "written"])
def either(request):
    """The wiki with each compiler in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def note(tmp_path):
    """Writes a source file outside the wiki and returns its path."""

    def write(name, text, published=None):
        file = tmp_path / "notes" / (name if "." in name else f"{name}.md")
        file.parent.mkdir(parents=True, exist_ok=True)
        head = f"---\npublished: {published}\n---\n" if published else ""
        file.write_bytes(f"{head}{text}\n".encode())
        return file

    return write
