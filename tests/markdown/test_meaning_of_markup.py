"""Markup that changes what a sentence says, and code that must not run from a page."""

import pytest
from support.tools import edit, pages

from wikic.language.sentences import read_sentences
from wikic.markdown.inline import escape, escape_block, inert, plain


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        ('built in 1931<sup><a href="https://public.test/#fn2">2</a></sup> by', "built in 1931 by"),
        ("built in 1931<sup>[2](#fn2)</sup> by", "built in 1931 by"),
        ("built in 1931<sup>[[2]](#fn2)</sup> by", "built in 1931 by"),
        ("built in 1931[2](https://public.test/#fn2) by", "built in 1931 by"),
        ("see gate [2](gates.md)", "see gate 2"),
        ("10<sup>6</sup> and 10<SUP>&minus;3</SUP> and 2<sup>1.5</sup>", "10⁶ and 10⁻³ and 2^(1.5)"),
        ("the 3<sup>rd</sup>, 101<sub>2</sub> and CO<sub>2</sub>", "the 3rd, 101₂ and CO₂"),
        ("costs <del>30</del> <s>40</s> {--41--}45", "costs 45"),
        ('costs <span style="display:none">9</span><b hidden>9</b>45', "costs 45"),
        ('<span class="not-hidden">45</span> `10<sup>6</sup>`', "45 `10<sup>6</sup>`"),
        ('<input type="checkbox"> radar <input type="checkbox" checked> hull', "[ ] radar [x] hull"),
        ("\x1b[1;32mgreen\x1b[0m \x1b]8;;https://public.test\x07link\x1b]8;;\x07", "green link"),
    ],
)
def test_plain_text_says_what_the_markup_said(markdown, said):
    assert plain(markdown) == said


def test_a_reference_link_is_its_words_and_its_definition_is_no_sentence():
    text = "[Get it][1], see the [`log`] and `a[install]` [sic] [1].\n\n[install]: /get\n[`log`]: /log\n[1]: /one"
    assert [s.text for s in read_sentences(text)] == ["Get it, see the `log` and `a[install]` [sic] [1].", "/one"]


def test_a_clipping_is_titled_by_its_own_frontmatter(wiki, note):
    [source] = wiki.ingest(note("a", "---\ningested: 2030-01-01\n---\n---\ntitle: The Weir\n---\nIt is shut.")).sources
    assert "/the-weir-" in source.raw


def test_code_in_html_is_code():
    [code, prose] = read_sentences('<pre lang="x">\n<code>\na --&gt; b\n\n# c\n</code>\n</pre>\n\nIt ends.')
    assert (code.kind, code.text, prose.headings) == ("code", "```\na --> b\n\n# c\n```", ())


def test_a_post_is_dated_by_its_address(wiki, note):
    [source] = wiki.ingest(note("a", '+++\npath = "2024/05/06/weir"\n+++\nThe weir is shut.')).sources
    assert "published: 2024-05-06" in (wiki.path / source.raw).read_text()


@pytest.mark.parametrize("label", ["dataviewjs", "DataviewJS", "js-engine", "ad-note"])
def test_a_fence_that_a_plugin_would_run_is_only_shown(label):
    assert escape_block(f"```{label}\nrun()\n```") == "```text\nrun()\n```"
    assert escape_block("```python\n\x1b[31mrun()\x1b[0m\n```") == "```python\nrun()\n```"


def test_inline_queries_and_templates_are_broken_by_a_space():
    assert (
        escape("`$= dv.run()` <% tp.run() %> `<%* a %>` `$x = 1`")
        == "`$ = dv.run()` &lt;% tp.run() %> `< %* a %>` `$x = 1`"
    )
    assert escape_block("```\n$= dv.run()\n<%+ a %>\n```") == "```\n$ = dv.run()\n< %+ a %>\n```"
    assert inert("<% a %>") == "< % a %>"


def test_nothing_that_runs_reaches_a_page_and_its_source_still_comes_out(wiki, note):
    body = "Upper Weir is a weir.\n\nUpper Weir has `$= dv.run()` and <% tp.run() %> on it.\n\n"
    body += "```dataviewjs\ndv.run()\n```"
    file = note("a", f"# Upper Weir\n\n\x1b[32m{body}")
    wiki.ingest(file)
    compiled = "".join(pages(wiki.path).values())
    assert "dv.run()" in compiled and not any(live in compiled for live in ("`$=", "<%", "dataviewjs", "[32m"))
    wiki.rm(file)
    assert "dv.run()" not in "".join(pages(wiki.path).values())


def test_a_stray_nul_does_not_hide_a_page(wiki, note):
    wiki.ingest(note("a", "# Upper Weir\n\nUpper Weir is a weir."))
    (wiki.path / "concepts").mkdir(exist_ok=True)
    (wiki.path / "concepts/valve.md").write_text("# Gannet Valve\n\nA valve.\0\n\nIt is greased every 30 days.\n")
    assert "30 days" in wiki.query("How often is the Gannet Valve greased?").answer


def test_a_schema_with_cr_line_ends_is_obeyed(wiki, note):
    wiki.init()
    schema = wiki.path / "SCHEMA.md"
    edit(schema, "### entity", "### entity (things/)")
    schema.write_bytes(schema.read_bytes().replace(b"\n", b"\r"))
    wiki.ingest(note("a", "# Upper Weir\n\nUpper Weir is a weir. Upper Weir opened in 1902."))
    assert "things/upper-weir.md" in pages(wiki.path)


@pytest.mark.parametrize(
    "target", ['{% page "/tools/tock/#leave" %}', '{{< ref "leave.md" >}}', "{{ site.url }}/leave/"]
)
def test_a_link_that_a_site_generator_fills_in_is_its_label(target):
    assert plain(f"Make [correct entries]({target}) first.") == "Make correct entries first."
