"""Each format, read back by a reader of that format, and what all of them leave out."""

import json
import posixpath
import re
from urllib.parse import unquote, urlsplit

import frontmatter
import networkx
import pytest
from lxml import html
from markdown_it import MarkdownIt
from support.model import subject
from support.tools import edit, files, lint_errors, run_cli

from wikic import UsageError

FORMATS = ["html", "json", "graphml", "llms-txt", "okf"]


def everything(place):
    return (
        place.read_text("utf-8")
        if place.is_file()
        else repr(list(files(place))) + b"".join(files(place).values()).decode()
    )


def assert_no_broken_links(folder, links_of, suffix):
    written, count = files(folder), 0
    for path, data in written.items():
        for link in map(urlsplit, links_of(data.decode()) if path.endswith(suffix) else ()):
            if link.path and not link.scheme:
                count += 1
                assert posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.path))) in written
    assert count > 30


def markdown_links(text):
    # A reader with footnotes takes `[^a]: ...` as text, and CommonMark alone as a link's definition.
    rendered = MarkdownIt().render(re.sub(r"(?m)^\[\^\w+\]:", "\n", text))
    return html.fromstring(rendered).xpath("//@href | //@src")


def test_the_site_links_only_to_its_own_files_and_is_the_same_each_time(valley, tmp_path):
    result = valley.export("html", tmp_path / "site")
    assert result.files == len(files(tmp_path / "site", [".wikic-export"]))
    assert (tmp_path / "site/.nojekyll").exists()
    assert_no_broken_links(tmp_path / "site", lambda text: html.fromstring(text).xpath("//@href | //@src"), ".html")
    valley.export("html", tmp_path / "again")
    assert files(tmp_path / "again") == files(tmp_path / "site")


def test_json_ties_each_sentence_to_lines_of_a_source(valley):
    edit(valley.path / "entities/tarn-bridge.md", "It opened in 1902.", "It opened in 1903.")
    done = run_cli("export", "json", "--wiki", valley.path)
    document = json.loads(done.stdout)
    claims = {claim["id"]: claim for claim in document["claims"]}
    [page] = [page for page in document["pages"] if page["title"] == "Tarn Bridge"]
    assert {"text": "It opened in 1903.", "by": "person", "claims": [], "checked": "", "verifier": None} in page[
        "sentences"
    ]
    assert page["sentences"][0]["checked"] == "quoted"
    assert "It opened in 1902." not in done.stdout
    assert "entities/orvik-ferry.md" in page["links"]
    cited = [claim for page in document["pages"] for sentence in page["sentences"] for claim in sentence["claims"]]
    assert set(cited) == set(claims)
    assert len(claims) > 30
    for place in (place for claim in claims.values() for place in claim["evidence"]):
        first, last = place["lines"]
        assert place["quote"] in "\n".join(
            (valley.path / place["raw"]).read_text("utf-8").split("\n")[first - 1 : last]
        )


def test_networkx_reads_the_graph(valley, tmp_path):
    (valley.path / "concepts/odd.md").write_text('---\ntitle: "A <b> & \\x01 c"\n---\n[[北港灯塔]] [[gone]]', "utf-8")
    done = run_cli("export", "--wiki", valley.path, "graphml", "wiki.graphml", "--json")
    assert json.loads(done.stdout)["path"] == str(tmp_path / "wiki.graphml")
    graph = networkx.read_graphml(tmp_path / "wiki.graphml")
    assert graph.nodes["concepts/odd.md"]["label"] == "A <b> & c"
    assert dict(graph["concepts/odd.md"]) == {"entities/北港灯塔.md": {"relation": "links"}}
    cited = [
        graph.nodes[n]["label"] for n, edge in graph["entities/tarn-bridge.md"].items() if edge["relation"] == "cites"
    ]
    assert sorted(cited) == ["Harbour bulletin, autumn 2025", "Valley crossings"]


def test_the_reference_parser_reads_llms_txt(valley, tmp_path):
    from llms_txt import parse_llms_file

    (valley.path / "concepts/odd (1).md").write_text("# Odd [one]\n\nIt is odd.\n")
    result = valley.export("llms-txt", tmp_path / "out", base_url="https://example.org/wiki", include_raw=True)
    parsed = parse_llms_file((tmp_path / "out/llms.txt").read_text("utf-8"))
    assert parsed.title == "valley"
    assert "General knowledge" not in parsed.summary
    assert list(parsed.sections) == ["Pages", "Comparisons", "Concepts", "Entities", "Sources", "Optional"]
    links = [link for section in parsed.sections.values() for link in section]
    assert len(links) == result.pages + len(parsed.sections["Optional"])
    assert all(
        (tmp_path / "out" / unquote(link.url.removeprefix("https://example.org/wiki/"))).is_file() for link in links
    )
    whole = (tmp_path / "out/llms-full.txt").read_text("utf-8")
    assert "It opened in 1902." in whole
    assert not re.search(r"\[\[\w", whole)
    assert "if [[ $level -gt 340 ]]" in whole
    assert_no_broken_links(tmp_path / "out", markdown_links, ".md")


@pytest.mark.parametrize("include_raw", [False, True])
def test_the_okf_bundle_conforms(valley, tmp_path, include_raw):
    (valley.path / "concepts/index.md").write_text("A page with a reserved name and no frontmatter.")
    (valley.path / "concepts/mine.md").write_text("---\nupdated: 2030-05-06\n---\nKept by hand.")
    edit(valley.path / "entities/orvik-ferry.md", "## Backlinks", "I like it.\n\n## Backlinks")
    valley.export("okf", tmp_path / "out", include_raw=include_raw)
    bundle = {path: frontmatter.loads(data.decode()) for path, data in files(tmp_path / "out", ["."]).items()}
    assert bundle["index.md"].metadata == {"okf_version": "0.2"}
    assert bundle["log.md"].content.startswith("# Log\n\n## 2031-03-09\n* **Ingest**")
    for path, document in bundle.items():
        if posixpath.basename(path) in ("index.md", "log.md"):
            assert path == "index.md" or not document.metadata
            continue
        assert document["type"]
        sources = document.get("sources", [])
        assert set(re.findall(r"\[\^(\w+)\]", document.content)) == {
            source["id"] for source in sources if "id" in source
        }
        assert all((source["resource"][1:] in bundle) == include_raw for source in sources)
    assert "(../concepts/潮汐磨坊.md)" in bundle["entities/北港灯塔.md"].content
    assert "reserved name" in bundle["concepts/index-page.md"].content
    assert bundle["entities/tarn-bridge.md"]["verified"] == [
        {"by": "process:wikic-check", "at": "2031-03-09T00:00:00Z"}
    ]
    assert bundle["concepts/mine.md"]["timestamp"] == "2030-05-06T00:00:00Z"
    assert "verified" not in bundle["entities/orvik-ferry.md"].metadata
    assert_no_broken_links(tmp_path / "out", markdown_links, ".md")


def test_another_tools_markers_and_images_become_ordinary_markdown(by_hand, tmp_path):
    wiki = by_hand({
        "notes/a.md": "# A\n\nSo.^[raw/b.md] ![[a dot.png]] [[gone|Gone]]%% a remark %%\n",
        "raw/b.md": "---\ntitle: B\nsource_url: https://example.org/b_(1)\n---\nText.",
        "raw/assets/a dot.png": b"dot",
        "raw/assets/unused.png": b"unused",
    })  # fmt: skip
    wiki.export("llms-txt", tmp_path / "out")
    written = files(tmp_path / "out", [".", "llms"])
    page = b"# A\n\nSo. ([B](https://example.org/b_%281%29)) ![a dot.png](../raw/assets/a%20dot.png) Gone\n"
    assert written == {"notes/a.md": page, "raw/assets/a dot.png": b"dot"}


@pytest.mark.parametrize("format", FORMATS)
def test_memory_and_unquoted_source_text_are_left_out_unless_asked_for(written, wiki, model, note, tmp_path, format):
    model.read = lambda asked: {"subjects": [subject("Gull Tower", 1, 2)]}
    text = "# Gull Tower\n\nGull Tower is a stone tower. Gull Tower is 31 m tall.\n\n## Notes\n\nThe code is juniper."
    written.ingest(note("tower", text))
    written.remember("Marzipan is best in winter")
    written.undo()
    written.remember("Marzipan keeps for a year")
    (written.path / "memory/marzipan.md").write_text("# Marzipan\n\nI hid marzipan in [[gull-tower]].\n")
    (written.path / "queries/sweets.md").write_text(
        "# Sweets\n\nThere is marzipan.[^a]\n\n[^a]: [[marzipan]], line 3\n"
    )
    written.compile()
    wiki.query("Who sells marzipan?")
    assert all("marzipan" in (written.path / name).read_text("utf-8") for name in ("index.md", "log.md"))

    out = tmp_path / "out"
    written.export(format, out, include_raw=True, include_memory=True)
    assert "marzipan" in everything(out)
    assert "juniper" in everything(out) or format == "graphml"
    result = written.export(format, out)  # Over the fuller export, of which nothing may stay.
    assert "stone tower" in everything(out)
    assert not re.search("(?i)marzipan|juniper", everything(out))
    assert result.warnings == ["queries/sweets.md is left out, since it draws on memory/."]


@pytest.mark.parametrize("include_raw", [False, True])
def test_only_current_sources_are_exported(wiki, note, tmp_path, include_raw):
    wiki.ingest(note("tower", "# Gull Tower and juniper\n\nGull Tower is a stone tower. Its code is juniper."))
    wiki.ingest(note("vault", "# Marzipan Vault\n\nMarzipan Vault is a cellar. Marzipan Vault is 9 m deep."))
    assert wiki.query("How deep is Marzipan Vault?", save=True).saved
    wiki.ingest(note("shed", "# Saffron Shed\n\nSaffron Shed is a shed."))
    wiki.undo()
    wiki.rm("Marzipan Vault")
    wiki.ingest(note("tower", "# Gull Tower\n\nGull Tower is a stone tower."))
    for format in FORMATS:
        wiki.export(format, tmp_path / format, include_raw=include_raw, include_memory=True)
        assert "stone tower" in everything(tmp_path / format)
        assert not re.findall("(?i).{0,60}(?:marzipan|juniper|saffron)", everything(tmp_path / format)), format


def test_an_export_warns_of_a_page_that_still_cites_an_earlier_version(wiki, note):
    for height in (31, 32):
        wiki.ingest(note("tower", f"# Gull Tower\n\nGull Tower is a tower {height} m tall."), compile=height == 31)
    assert any("gull-tower.md still cites" in warning for warning in wiki.export("json").warnings)


def test_an_export_warns_of_a_credential_and_does_not_point_at_it(by_hand, tmp_path):
    wiki = by_hand({"notes/a.md": "# A\n\nThe token is ghp_" + "a1B2c3D4e5F6" * 3 + ".\n"})
    [warning] = wiki.export("html", tmp_path / "site").warnings
    assert warning.startswith("notes/a.md:3 is exported.")
    assert "secret" not in (tmp_path / "site/health.html").read_text("utf-8")


def test_an_export_replaces_only_what_an_export_wrote(valley, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text("mine")
    with pytest.raises(UsageError, match="new or empty folder"):
        valley.export("html", site)
    assert files(site) == {"index.html": b"mine"}

    (site / "index.html").rename(site / "CNAME")
    valley.export("html", site)
    (site / "notes.txt").write_text("mine too")
    valley.mv("tarn-bridge", "Stone Bridge")
    valley.export("html", site)
    assert {"CNAME", "notes.txt", "wiki/entities/stone-bridge.html"} <= files(site).keys()
    assert "wiki/entities/tarn-bridge.html" not in files(site)


@pytest.mark.parametrize(
    ("format", "place"),
    [("html", "."), ("html", "raw/site"), ("okf", "bundle"), ("json", "index.md"), ("json", "_meta/a.json"),
     ("html", "../valley/index.md"), ("json", ".."), ("pdf", "../out"), ("okf", None)],
)  # fmt: skip
def test_an_export_that_cannot_work_is_refused(valley, format, place):
    before = files(valley.path)
    with pytest.raises(UsageError):
        valley.export(format, place and valley.path / place)
    assert files(valley.path) == before


def test_a_site_inside_the_wiki_does_not_become_part_of_it(valley):
    first = valley.export("html", valley.path / "docs")
    assert not valley.compile().created
    assert not lint_errors(valley)
    assert valley.export("html", valley.path / "docs") == first


def test_a_damaged_record_costs_only_its_own_evidence(valley, tmp_path):
    (valley.path / "_meta/pages/entities/tarn-bridge.jsonl").write_text("{")
    [warning] = valley.export("html", tmp_path / "site").warnings
    assert "tarn-bridge.jsonl is damaged" in warning
    assert "It opened in 1902." in (tmp_path / "site/wiki/entities/tarn-bridge.html").read_text("utf-8")
