import pytest

from wikic.errors import SourceError

PROSE = "".join(
    f"<p>In year {year} the keepers of Fenwick Lock wrote down every barge that passed, with its cargo and its toll, "
    "and the ledgers are still kept in the lock house.</p>"
    for year in range(1902, 1908)
)


def page(body, head="<title>Fenwick Lock | Canal News</title>"):
    links = "".join(f'<li><a href="/{n}">Another story, number {n}</a></li>' for n in range(5))
    return (
        f"<!doctype html><html><head>{head}</head><body><nav><a href='/'>Home</a></nav><article><h1>Fenwick Lock</h1>"
        f"{body}</article><div><p>More to read</p><ul>{links}</ul></div><footer>Copyright 2030</footer></body></html>"
    )


@pytest.mark.parametrize("around", ["", PROSE], ids=["short", "long"])
@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<div><h2>Gates<a class="headerlink" href="#g">¶</a></h2></div><p>Oak.</p>', "## Gates\n\nOak."),
        (
            '<pre class="language-sh"><span>while [[ $t ]]</span><br>  do_it &lt;a&gt;\n\ndone</pre>',
            "```sh\nwhile [[ $t ]]\n  do_it <a>\n\ndone\n```",
        ),
        (
            "<table><tr><th>Gate<th>Year<tr><td rowspan=2>A|B<td>1902<tr><td>1950</table>",
            "| Gate | Year |\n| --- | --- |\n| A\\|B | 1902 |\n| A\\|B | 1950 |",
        ),
        (
            "<ol start=3><li>Shut it.<ul><li>Firmly.</li></ul></li><li>Wait.</li></ol>",
            "3. Shut it.\n    - Firmly.\n4. Wait.",
        ),
        ("<p>It holds 10<sup>6</sup> litres, by <code>a_b*c</code>.</p>", "It holds 10⁶ litres, by `a_b*c`."),
        (r"<p>The flow is \(q_1 = a*b\) here.</p>", "The flow is $q_1 = a*b$ here."),
        (r"<div>\[ E = mc^2 \]</div>", "$$\nE = mc^2\n$$"),
        ("<p>So <math><mfrac><mi>a</mi><mn>2</mn></mfrac></math> is it.</p>", r"So $\frac{a}{2}$ is it."),
        (
            '<p>So <span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi><annotation '
            'encoding="application/x-tex">x_1</annotation></semantics></math></span>'
            '<span class="katex-html">x1</span></span> is it.</p>',
            "So $x_1$ is it.",
        ),
        ('<p>So <script type="math/tex">a^2</script> is it.</p>', "So $a^2$ is it."),
        (
            "<p>So 2<sup>1.5</sup>, 2<sup>k</sup>, 3<sup>rd</sup>, 1902<sup>1,2</sup>.</p>",
            "So 2^(1.5), 2^k, 3rd, 1902¹,².",
        ),
        ('<p>So <img class="latex" alt="a^2" src="a.png"> is <span data-tex="b">B</span>.</p>', "So $a^2$ is $b$."),
        (
            "<table><tr><th rowspan=2>Gate<th colspan=2>Oak<tr><th>1902<th>1950"
            '<tr><td>A<td><img alt="yes"><td><pre>no</pre></table>',
            "| Gate | Oak 1902 | Oak 1950 |\n| --- | --- | --- |\n| A | yes | no |",
        ),
        (
            "<div role=table><div role=row><div role=columnheader>Pier</div><div role=columnheader>Depth</div></div>"
            "<div role=row><div role=cell>14</div><div role=cell>3</div></div></div>",
            "| Pier | Depth |\n| --- | --- |\n| 14 | 3 |",
        ),
        ('<aside class="note"><p>Never open both gates.</p></aside>', "> Never open both gates."),
        ("<h2><button>How long?</button></h2><p>Six&shy;ty metres.</p>", "## How long?\n\nSixty metres."),
        ('<h2 id="advertising">Advertising</h2><p>It has none.</p>', "## Advertising\n\nIt has none."),
        ("<figure><figcaption>Figure 1: The gates</figcaption></figure>", "Figure 1: The gates"),
    ],
    ids=range(18),
)
def test_structure_survives(read, html, markdown, around):
    body = read(page(f"{around}{html}<p>The lock is still in use, and its keeper lives beside it.</p>")).body
    assert f"\n\n{markdown}\n\n" in body
    assert body.startswith("# Fenwick Lock\n") and "Home" not in body and "Another story" not in body


def test_a_manual_keeps_its_definitions_and_lists(read):
    def entry(n):
        return f"<h2>Call {n}</h2><pre>call({n})</pre><dl><dt>gate{n}<dd>its gate</dl><ul><li><b>v{n}</b> adds it</ul>"

    body = read(page(PROSE + "".join(map(entry, range(6))))).body
    assert all(f"gate{n}\n\nits gate\n\n- v{n} adds it" in body for n in range(6))


def test_a_manual_keeps_sections_that_are_about_menus_and_comments(read):
    names = ["Gates", "Menus", "Comments", "Authorization", "Sharing"]
    parts = (f'<section id="{name.lower()}"><h2>{name}</h2>{PROSE.replace("barge", name)}</section>' for name in names)
    body = read(page("".join(parts))).body
    assert [body.count(name) for name in names] == [7] * 5


def test_title_author_and_date_are_recorded(read):
    head = '<title>Fenwick Lock | Canal News</title><meta name="author" content="Ada Example">'
    text = read(page(PROSE, head + '<meta property="article:published_time" content="2024-03-09T10:00:00Z">'))
    assert (text.title, text.meta) == ("Fenwick Lock", {"published": "2024-03-09", "author": "Ada Example"})
    assert read(page(PROSE)).meta["published"] == ""


@pytest.mark.parametrize(
    ("words", "real", "header", "declared"),
    [
        ("北港灯塔建于1931年，是当地的地标。", "gbk", "", ""),
        ("北港灯塔建于1931年，是当地的地标。", "gbk", "iso-8859-1", "utf-8"),
        ("北港燈塔建於1931年，是當地的地標。", "big5", "", "gb2312"),
        ("北港灯塔建于1931年，是当地的地标。", "utf-8", "iso-8859-1", "gbk"),
        ("Die Schleuse ist größer – „sehr schön“.", "cp1252", "utf-8", "iso-8859-1"),
        ("Śluza była większa, niż sądzono.", "iso-8859-2", "iso-8859-1", "iso-8859-2"),
    ],
)
def test_a_wrong_or_missing_declaration_garbles_nothing(read, words, real, header, declared):
    assert words in read(page(f"<p>{words}</p>", f'<meta charset="{declared}">').encode(real), charset=header).body


@pytest.mark.parametrize(
    ("title", "body", "kind"),
    [
        ("Just a moment...", "<p>Verify you are human by completing the action below.</p>", "bot check"),
        ("App", '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript>', "browser"),
        ("Canal News", "<h1>404 Not Found</h1><p>The page you are looking for has moved.</p>", "error page"),
        ("Canal News", '<h1>Welcome back</h1><form>Email <input> Password <input type="password"></form>', "login"),
        ("知识", "<p>请先登录，登录后查看全文。</p>", "login wall"),
        ("提示", "<p>抱歉，您访问的页面不存在。</p>", "error page"),
    ],
)
def test_walls_and_error_pages_are_refused(read, title, body, kind):
    with pytest.raises(SourceError, match=kind):
        read(f"<html><head><title>{title}</title></head><body>{body}</body></html>")


@pytest.mark.parametrize(
    "words",
    [
        "The lock opened in 1902.",
        "A CAPTCHA is a test that a site sets before it lets people sign in. A 404 error means not found.",
        PROSE * 2 + "Sites that say verify you are human annoy people.",
    ],
    ids=range(3),
)
def test_a_short_page_or_one_about_walls_is_taken(read, words):
    assert words[-20:] in read(page(f"<p>{words}</p>")).body


def test_an_article_cut_off_by_a_paywall_is_taken_with_a_warning(read):
    assert "only the start" in read(page(PROSE + "<p>Subscribe now to keep reading.</p>")).warnings[0]


def test_an_error_page_is_not_hidden_by_a_long_menu(read):
    menu = "".join(f'<a href="/{n}">Department {n}</a>' for n in range(200))
    with pytest.raises(SourceError, match="an error page"):
        read(f"<html><title>Shop</title><nav>{menu}</nav><main><h1>404</h1><p>You took a wrong turn.</p></main>")


def test_a_page_without_a_body_tag_is_read_whole(read):
    assert read("<!doctype html><title>Lock</title><main>One.</main><p>Two.").body == "One.\n\nTwo."


def test_line_numbers_are_not_code(read):
    table = '<table><tr><td class="gutter"><pre>1\n2</pre><td><pre>a\nb</pre></table>'
    assert read(page(PROSE + table)).body.endswith("house.\n\n```\na\nb\n```")


def test_a_page_saved_as_one_file_is_read(read):
    saved = (
        "From: <Saved by Blink>\nSnapshot-Content-Location: https://public.test/a?token=x\nSubject: Lock\n"
        'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n'
        "Content-Transfer-Encoding: quoted-printable\n\n<html><p>The caf=C3=A9 is o=\npen.</p>\n--B--\n"
    )
    text = read(saved)
    assert (text.title, text.body, text.meta["source_url"]) == ("Lock", "The café is open.", "https://public.test/a")


def test_scripts_do_not_count_toward_the_limit_on_text(read):
    assert read(page(f"{PROSE}<script>{'a > b;' * 2000}</script>"), max_chars=2000).body
    with pytest.raises(SourceError, match="--max-chars"):
        read(page(PROSE * 3), max_chars=2000)


def test_sloppy_markup_is_not_cut_short(read):
    assert "juniper" in read("<html><body><p>A lock.</p></body></html><p>The word is juniper.</p>").body
    assert "juniper" in read("<html><body>" + "<font>a " * 400 + "<p>The word is juniper.</p>").body
    try:
        assert "juniper" in read("<html><body>" + "<div>a " * 5000 + "<p>The word is juniper.</p>").body
    except SourceError as error:
        assert "nested too deeply" in str(error)


def test_a_book_on_one_page_is_read_to_its_end(read):
    body = read(page("".join(f"<p>Line {number} of the ledger.</p>" for number in range(9000)))).body
    assert body.count("of the ledger") == 9000 and "Home" not in body


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            '<ul><li><input type="checkbox" checked> Hull</li><li><input type="checkbox"> Radar',
            "- [x] Hull\n- [ ] Radar",
        ),
        ('<ul><li data-checked="false"><div><p>Radar</p></div></li></ul>', "- [ ] Radar"),
        ('<ul><li><div class="checkbox checkbox-off"></div><span>Radar</span></li></ul>', "- [ ] Radar"),
        (
            '<p>Built in 1931<sup><a href="#n">2</a></sup>, it holds 10<sup>6</sup> l.',
            "Built in 1931[2], it holds 10⁶ l.",
        ),
        ('<p>It holds 10<span style="vertical-align:super">6</span> l of H<sub>2</sub>O.', "It holds 10⁶ l of H₂O."),
        ("<p><del>It is <b>shut</b>. Go home.</del>", "[struck out: It is shut.] [struck out: Go home.]"),
        ("<table><tr><td><p>☐</p></td> <td><p>Radar replaced</p></td></tr></table>", "☐ Radar replaced"),
        ('<p>It costs 45.</p><p hidden>It costs 99.</p><div style="display:none">Or 98.</div>', "It costs 45."),
        ('<p>It costs 45.</p><div role="tabpanel" hidden>By night 60.</div>', "It costs 45.\n\nBy night 60."),
    ],
)
def test_markup_keeps_its_meaning(read, markup, markdown):
    assert read(f"<html><body>{markup}</body></html>").body == markdown


def test_a_date_in_a_reference_is_not_the_pages_own(read):
    page = "<html><body><h1>Gannet</h1>{}<p>It is a sea bird.</p><ol><li>Sea birds. Archived on 2018-09-10.</li></ol>"
    assert not read(page.format("")).meta["published"]
    assert read(page.format('<time datetime="2021-03-09">9 March</time>')).meta["published"] == "2021-03-09"


def test_a_reference_list_names_no_subject(wiki, note):
    cited = '<li>"Sea birds" (PDF). County Press. Archived from the original (PDF) on 2018-09-10.</li>' * 6
    text = f"<h1>Gannet</h1><p>The gannet is a large sea bird. It nests on cliffs.</p><h2>References</h2><ol>{cited}"
    report = wiki.ingest(note("gannet.html", f"<html><body>{text}</ol></body></html>"))
    assert [page.rpartition("/")[2] for page in report.created if not page.startswith("sources/")] == ["gannet.md"]
