import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.tools import edit, files, run_cli, serve

from wikic import UsageError, Wiki
from wikic.storage import disk


def paths(hits):
    return [hit.path for hit in hits]


def test_a_hit_is_the_section_that_fits_with_a_snippet_and_its_line(valley):
    [hit] = [hit for hit in valley.search("five arches", scope="raw") if "bridge" in hit.path]
    assert (hit.title, hit.section, hit.kind) == ("Tarn Bridge", "Size", "raw")
    assert hit.snippet in (valley.path / hit.path).read_text().split("\n")[hit.line - 1]
    assert valley.search("five arches")[0].path == "entities/tarn-bridge.md"
    assert {hit.kind for hit in valley.search("arches", scope="pages")} == {"page"}


def test_titles_aliases_and_summaries_weigh_more_than_text(kept):
    wiki = kept(
        {
            "concepts/a.md": "# One\n\nA note on the sluice here.",
            "concepts/b.md": "---\nsummary: About the sluice\n---\n# Two\n\nA note on the gate here.",
            "concepts/c.md": "---\naliases: [Sluice]\n---\n# Three\n\nA note on the gate here.",
        }
    )
    assert paths(wiki.search("sluice")) == ["concepts/c.md", "concepts/b.md", "concepts/a.md"]


def test_a_link_lifts_a_page_above_its_equal(kept):
    wiki = kept(
        {
            "concepts/tide.md": "# Tide mill\n\nIt grinds with the tide. See [[z]].",
            "concepts/a.md": "# One\n\nA wheel and a mill stone.",
            "concepts/z.md": "# Two\n\nA wheel and a mill stone.",
        }
    )
    hits = wiki.search("tide mill", explain=True)
    assert paths(hits) == ["concepts/tide.md", "concepts/z.md", "concepts/a.md"]
    assert "is linked from concepts/tide.md" in hits[1].why[-1]
    assert wiki.search("tide mill")[1].why == []


def test_a_source_that_the_best_one_names_is_found_without_a_word_of_the_question(valley, note):
    valley.ingest(note("other", "# Hometown news\n\nEvery designer has a hometown."))
    hits = valley.search("What is the hometown of the designer of Tarn Bridge?", k=2, scope="raw")
    assert [hit.title for hit in hits] == ["Tarn Bridge", "Ilse Varga"]


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("KX-204", "kx204"),
        ("kx204", "kx204"),
        ("KX-205", "kx205"),
        ("3.11.2", "python"),
        ("C++", "cpp"),
        ("C#", "sharp"),
        ("vscdoe", "editor"),
        ("kuberne", "editor"),
        ("cafe", "cafe"),
        ("4200", "cafe"),
        ("灯塔是哪年建的", "lighthouse"),
        ("猫", "cat"),
        ("用Python写脚本", "script"),
        ("The Who", "band"),
        ("read file", "sharp"),
    ],
)
def test_identifiers_typos_and_chinese_find_their_page_first(kept, text, page):
    texts = {
        "kx204": "The KX-204 pump is loud.",
        "kx205": "The KX-205 pump serves 204 homes.",
        "python": "We run v3.11.2 of Python.",
        "old": "We ran 3.11.1, and 2 others.",
        "cpp": "It is written in C++.",
        "sharp": "It is written in C# and calls readFile.",
        "c": "It is written in C.",
        "editor": "We use vscode with Kubernetes.",
        "cafe": "The café has 4,200 guests.",
        "lighthouse": "北港灯塔建于1931年",
        "cat": "邻居家的猫喜欢晒太阳，是去年来的。",
        "script": "我们用Python写部署脚本。",
    }
    pages = {f"entities/{name}.md": f"# Note\n\n{body}" for name, body in texts.items()}
    wiki = kept(pages | {"entities/band.md": "# The Who\n\nA band."})
    assert wiki.search(text)[0].path == f"entities/{page}.md"


def test_no_input_is_a_syntax_error(valley):
    odd = [
        "",
        " ",
        '"',
        "AND",
        "a OR",
        "NEAR(",
        "*",
        "title:x",
        "-",
        "\0",
        "\udcff",
        "'; --",
        "？",
        "😀",
        "½",
        "x" * 9000,
    ]
    for text in odd:
        assert all(hit.path for hit in valley.search(text))
        assert len(valley.context(text).text) <= 1200
        assert "entities/tarn-bridge.md" in paths(valley.search(f"arches {text}"))


def test_filters_by_type_tag_and_status(kept):
    def page(kind, tags, status):
        return f"---\ntype: {kind}\ntags: [{tags}]\nstatus: {status}\n---\nThe weir."

    wiki = kept({"a/1.md": page("entity", "water, old", "active"), "a/2.md": page("concept", "Water", "draft")})
    assert paths(wiki.search("weir", type="concept")) == paths(wiki.search("weir", status="draft")) == ["a/2.md"]
    assert len(wiki.search("weir", tag="water")) == 2
    assert paths(wiki.search("weir", tag=["water", "old"])) == ["a/1.md"]
    assert wiki.search("weir", tag="wat") == []
    with pytest.raises(UsageError, match="scope"):
        wiki.search("weir", scope="sources")


def test_the_index_follows_edits_new_folders_and_deletions(valley):
    assert valley.search("granite") == []
    page = valley.path / "entities/tarn-bridge.md"
    times = page.stat()
    edit(page, "five arches", "granite top")
    os.utime(page, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert paths(valley.search("granite")) == ["entities/tarn-bridge.md"]
    (valley.path / "notes/deep").mkdir(parents=True)
    page.rename(valley.path / "notes/deep/moved.md")
    assert paths(valley.search("granite")) == ["notes/deep/moved.md"]
    shutil.rmtree(valley.path / "notes")
    assert valley.search("granite") == []


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[: len(data) // 2], lambda data: b""])
def test_a_damaged_index_is_built_again(valley, damage):
    before = valley.search("arches")
    [index] = (valley.path / ".wikic").glob("search-*")
    index.write_bytes(damage(index.read_bytes()))
    assert valley.search("arches") == before != []


def test_searches_that_start_together_on_no_index_all_finish(valley):
    shutil.rmtree(valley.path / ".wikic")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: paths(Wiki(valley.path).search("arches")), range(8)))
    assert all(result == results[0] != [] for result in results)


def test_a_removed_source_leaves_the_search(wiki, note):
    opened = note("a", "# Fenwick Lock\n\nFenwick Lock opened in 1902.")
    wiki.ingest(opened, note("b", "# Fenwick Lock\n\nFenwick Lock is 60 m long."))
    assert wiki.search("1902")
    wiki.rm(opened)
    assert wiki.search("1902") == []
    assert "60 m" in wiki.search("Fenwick Lock")[0].snippet
    assert [hit.status for hit in wiki.search("1902", archived=True)] == ["archived"]
    wiki.undo()
    assert {hit.kind for hit in wiki.search("1902")} == {"page", "raw"}


def test_only_the_current_version_is_searched_and_no_archived_page(valley, note):
    valley.ingest(note("varga", "# Ilse Varga\n\nIlse Varga was a surveyor."))
    assert valley.search("Kestrel") == []
    assert valley.search("surveyor", scope="raw")
    valley.archive("ilse-varga")
    assert valley.search("surveyor", scope="pages") == []
    assert valley.search("surveyor", scope="pages", archived=True)[0].path.startswith("_archive/")


def test_a_long_source_does_not_crowd_out_the_others(kept):
    long = "\n\n".join(f"## Part {n}\n\nSluice sluice sluice." for n in range(300))
    wiki = kept({"raw/long.md": long, "raw/short.txt": "Among many other things there was once a sluice."})
    assert paths(wiki.search("sluice", k=2, scope="raw")) == ["raw/long.md", "raw/short.txt"]


def test_files_that_are_not_text_or_lead_out_are_passed_over(kept, tmp_path):
    wiki = kept(
        {"raw/a.md": b"\0" * 99 + b"sluice", "raw/b.md": b"sluice \xff", "raw/assets/c.md": "sluice", "a/empty.md": ""}
    )
    (tmp_path / "outside.md").write_text("sluice")
    (wiki.path / "a/link.md").symlink_to(tmp_path / "outside.md")
    assert paths(wiki.search("sluice")) == ["raw/b.md"]
    with pytest.raises(UsageError, match="no page"):
        wiki.read("a/link.md")


def test_a_base_wiki_is_merged_under_the_own_and_never_written(kept):
    page = {"entities/weir.md": "# Weir\n\nThe weir is inspected in spring."}
    team = kept(page | {"entities/lock.md": "# Lock\n\nThe lock is drained in winter."}, "team")
    wiki = Wiki(kept(page).path, base=[team.path])
    assert [hit.layer for hit in wiki.search("weir")] == [None, str(team.path)]
    assert (wiki.read("weir").layer, wiki.read("lock").layer) == (None, str(team.path))
    assert "base wiki" in wiki.context("When is the lock drained?").text
    assert wiki.query("When is the lock drained?").citations[0].layer == str(team.path)
    assert [cited.layer for cited in wiki.query("When is the weir inspected?").citations] == [None]
    assert Wiki("nowhere", base=[team.path]).query("When is the lock drained?").answered
    assert sorted(file.name for file in team.path.iterdir()) == ["SCHEMA.md", "entities"]
    with pytest.raises(UsageError, match="--base"):
        Wiki(wiki.path, base=["missing"]).search("weir")


def test_a_read_only_wiki_answers_from_what_it_holds_now(valley, monkeypatch):
    valley.search("arches")
    edit(valley.path / "entities/tarn-bridge.md", "five arches", "six arches")
    monkeypatch.setattr(disk, "is_writable", lambda root: False)
    before = files(valley.path), files(valley.path / ".wikic")
    answer = valley.query("How many arches does Tarn Bridge have?", save=True)
    assert "six arches" in answer.answer
    assert answer.saved is None
    assert "read-only" in answer.warnings[0]
    assert (files(valley.path), files(valley.path / ".wikic")) == before


def test_what_rests_on_a_web_source_gives_its_url(wiki, note, tmp_path):
    note("weir", "# Upper Weir\n\nThe Upper Weir is a dam. The Upper Weir was built in 1964.")
    with serve(tmp_path / "notes") as site:
        wiki.ingest(f"{site}/weir.md")
    question = "When was the Upper Weir built?"
    found = [*wiki.search(question), *wiki.context(question).items, *wiki.query(question).citations]
    assert {one.origin for one in found} == {f"{site}/weir.md"}
    assert site in wiki.context(question).text


def test_the_commands_print_the_documented_keys(valley):
    found = json.loads(run_cli("search", "five", "arches", "-k", "1", "--json").stdout)
    assert {"path", "title", "score", "snippet"} <= found["results"][0].keys()
    pack = json.loads(run_cli("context", "-", "--json", stdin="arches of Tarn Bridge").stdout)
    assert pack["items"][0]["text"] in pack["text"]
    assert "Read on with --offset" in run_cli("read", "tarn-bridge", "--limit", "100").stdout
    assert run_cli("search", "x", "--wiki", "missing").returncode == 2
