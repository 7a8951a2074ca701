"""The overview and the sources' pages lose a source's words too, whatever other tools have done to them."""

import re
import shutil

import pytest
from compiler.test_purge import MILL, SECRET, WORDS, holding
from support.formatters import reformat, renumber
from support.model import read_faithfully
from support.tools import edit, files, git, lint_errors

from wikic import Wiki
from wikic.storage import journal

FACTS = "juniper|marigold|nightwatchman|strongroom"
TOWER = "# Gull Tower\n\nGull Tower is a watch tower near Orvik Mill. Gull Tower has 90 steps."


@pytest.fixture
def vault(model, note, tmp_path):
    """A wiki in which a secret source has a summary, a theme and a say in the overview."""

    def read(asked):
        points = "\n".join(f"- {passage.text} {{{passage.number}}}" for passage in asked.passages[1:])
        return read_faithfully(asked) | {"summary": f"{asked.passages[0].text} {{1}}\n\n{points}"}

    def plan(asked):
        themes = {name: "Strongrooms" if "Vault" in name else "Landmarks" for name in asked.subjects.values()}
        return {
            "pages": [{"title": name, "subjects": [n], "theme": themes[name]} for n, name in asked.subjects.items()]
        }

    def write(page):
        return " ".join(f"{passage.text} {{{passage.number}}}" for passage in page.passages)

    model.read, model.plan, model.write = read, plan, write
    wiki = Wiki(tmp_path / "wiki", model="mock")
    wiki.ingest(note("a", MILL), note("b", TOWER), note("vault", SECRET))
    assert {"index.md", "overview.md", source_page(wiki)} <= set(holding(wiki.path, "strongroom"))
    return wiki


def source_page(wiki):
    return next(path for path in files(wiki.path) if path.startswith("sources/vault"))


def shown(wiki):
    """The files that tell of the secret source, but for those that `rm` keeps. A record may keep its name."""
    found = holding(wiki.path, FACTS) + [path for path in holding(wiki.path, WORDS) if not path.startswith("_meta/")]
    return [path for path in found if not path.startswith(("raw/", ".wikic/", "log.md"))]


def formatted(wiki):
    for path in files(wiki.path, skip=("raw/", "_meta/", "SCHEMA", ".")):
        renumber(wiki.path / path)
        reformat(wiki.path / path)


def renamed(wiki):
    moved = (wiki.path / source_page(wiki)).rename(wiki.path / "sources/My reading.md")
    edit(moved, "title: Vault Zephyr", "title: My reading")
    edit(moved, "# Vault Zephyr", "# My reading")


def moved_out(wiki):
    (wiki.path / source_page(wiki)).rename(wiki.path / "concepts/reading.md")


def archived(wiki):
    wiki.archive(source_page(wiki))


def without_records(wiki):
    shutil.rmtree(wiki.path / "_meta/pages")


def without_records_then_compiled(wiki):
    before = files(wiki.path).keys()
    without_records(wiki)
    assert "rebuilt" in wiki.compile().warnings[0]
    assert files(wiki.path).keys() == before


def without_cache(wiki):
    shutil.rmtree(wiki.path / ".wikic")


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize(
    "mishap", [formatted, renamed, moved_out, archived, without_records, without_records_then_compiled, without_cache]
)
def test_a_source_leaves_the_derived_pages(vault, mishap, purge):
    mishap(vault)
    assert vault.rm("vault.md", purge=purge).ok
    assert (holding(vault.path, WORDS) if purge else shown(vault)) == []
    assert "overview.md" in holding(vault.path, "Gull Tower")
    assert lint_errors(vault) == []


@pytest.mark.parametrize("purge", [False, True])
def test_a_remark_on_a_sources_page_outlives_the_source(vault, purge):
    for path, title in (
        (source_page(vault), "Vault Zephyr"),
        ("entities/vault-zephyr.md", "Vault Zephyr"),
        ("overview.md", "Overview"),
    ):
        edit(vault.path / path, f"\n# {title}\n", f"\n# {title}\n\nAsk the keeper first.\n")
    warnings = vault.rm("vault.md", purge=purge).warnings
    assert (
        len(
            [
                path
                for path in holding(vault.path, "Ask the keeper")
                if path.startswith(("sources/", "entities/", "overview"))
            ]
        )
        == 3
    )
    left = holding(vault.path, WORDS) if purge else set(shown(vault)) & set(holding(vault.path, FACTS))
    assert (list(left), warnings, lint_errors(vault)) == ([], [], [])


def test_a_redacted_version_replaces_the_old_everywhere(vault, note, tmp_path):
    vault.ingest(note("vault", "# Cellar Notes\n\nOrvik Mill has a cellar."))
    for format in ("html", "okf", "llms-txt", "json", "graphml"):
        vault.export(format, tmp_path / "out" / format, include_raw=True)
    assert (shown(vault), holding(tmp_path / "out", WORDS)) == ([], [])
    assert vault.grep(FACTS).matches == []


def test_a_conflicted_copy_of_a_derived_page_is_passed_over_and_named_by_a_purge(vault):
    originals = [vault.path / path for path in ("overview.md", source_page(vault))]
    copies = [shutil.copy(file, file.with_stem(f"{file.stem} (conflicted copy 2031-03-09)")) for file in originals]
    warning = vault.rm("vault.md", purge=True).warnings[-1]
    assert sorted(holding(vault.path, WORDS)) == sorted(copy.relative_to(vault.path).as_posix() for copy in copies)
    assert all(copy.name in warning for copy in copies)


def test_a_purge_erases_its_words_where_a_person_copied_them_into_the_overview(vault):
    copied = "Vault Zephyr opens with the word juniper"
    edit(vault.path / "overview.md", "\n# Overview\n", f"\n# Overview\n\nStart here.\n\n**{copied}**\n")
    assert (vault.rm("vault.md", purge=True).warnings, holding(vault.path, WORDS)) == ([], [])
    assert "Start here." in (vault.path / "overview.md").read_text()


def test_the_overview_may_be_saved_during_every_commit(vault, note, monkeypatch):
    stage, file = journal._stage, vault.path / "overview.md"

    def stage_then_save(*arguments):
        stage(*arguments)
        edit(file, "\n# Overview\n", "\n# Overview\n\nStart here.\n")

    monkeypatch.setattr(journal, "_stage", stage_then_save)
    assert vault.ingest(note("c", "# Tarn Bridge\n\nTarn Bridge is a bridge. Tarn Bridge has 3 arches.")).ok
    assert (file.read_text().count("Start here."), "[[tarn-bridge" in file.read_text()) == (1, True)


def test_a_merge_of_two_overviews_still_loses_each_source(vault, note, tmp_path):
    git(vault.path, "init")
    other = Wiki(tmp_path / "other", model="mock")

    def commit(wiki):
        git(wiki.path, "add", "-A")
        git(wiki.path, "commit", "-m", "more")

    commit(vault)
    git(tmp_path, "clone", "wiki", "other")
    for wiki, name in ((vault, "Tarn Bridge"), (other, "Fenwick Lock")):
        wiki.ingest(note(name, f"# {name}\n\n{name} is a landmark near Orvik Mill. {name} is painted red."))
        commit(wiki)
    git(vault.path, "pull", "--no-rebase", other.path, check=False)
    assert "<<<<<<<" in (vault.path / "overview.md").read_text()
    assert vault.compile().ok
    vault.rm("vault.md", "Tarn Bridge.md", "Fenwick Lock.md")
    assert (shown(vault), re.findall("Tarn|Fenwick|<<<", (vault.path / "overview.md").read_text())) == ([], [])
