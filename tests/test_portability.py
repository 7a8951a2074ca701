"""Nothing assumes Linux, a UTF-8 locale or a plain path."""

import re

from support.tools import files, pages, run_cli

TITLES = ["CON", "Aux.", "LPT1", 'A: "b" <c> d|e?', "Back\\slash*", "Orvik Mill", "Straße", "STRASSE", "灯" * 200]


def test_file_names_are_valid_on_windows_and_distinct_whatever_their_case(wiki, note):
    sources = [
        note(f"s{n}", f"# {title}\n\n{title} is a tide mill. {title} has {n} wheels.") for n, title in enumerate(TITLES)
    ]
    assert wiki.ingest(*sources).ok
    wiki.query("Which tide mill has 5 wheels? <*>", save=True)
    for topic in TITLES[:5]:
        wiki.remember("It is tidal", topic=topic)
    paths = list(files(wiki.path))
    assert len(pages(wiki.path)) > 10
    assert len({path.casefold() for path in paths}) == len(paths)
    for path in paths:
        assert len(path) < 160
        for name in path.split("/"):
            assert not re.search(r'[<>:"\\|?*\x00-\x1f]|[. ]$', name), path
            assert not re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name), path
            assert len(name.encode()) < 200


def test_text_is_utf8_in_any_locale_and_under_any_path(note, monkeypatch, tmp_path):
    note("a", "# 北港灯塔\n\n北港灯塔建于1931年。")
    for name, value in {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252", "WIKI_PATH": "我的 wiki"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PYTHONWARNDEFAULTENCODING", "1")  # Any file opened in the locale's encoding is reported.
    steps = [("init",), ("ingest", "notes"), ("remember", "灯塔：周三维护"), ("lint",), ("export", "html", "站 点")]
    for arguments in [*steps, ("export", "agents"), ("export", "okf", "okf"), ("query", "灯塔是哪年建的", "--save")]:
        done = run_cli(*arguments)
        assert done.returncode == 0, done.stderr
        assert not re.search(r"wikic\S+ EncodingWarning", done.stderr)
    assert "1931年" in done.stdout
    assert "建于1931年" in pages(tmp_path / "我的 wiki")["entities/北港灯塔.md"]
