"""Whatever the bytes, a reader gives text or a refusal of its own. It never trips."""

import random

import pytest

from wikic.errors import SourceError

SAMPLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:04,000\n<i>The café</i>\n\n2\n00:00:05,000 --> 00:00:08,000\n- 北港灯塔。\n",
    "a.vtt": "WEBVTT\n\nNOTE a\n\nid\n00:01.000 --> 00:04.000 align:start\n<v Ada>The<00:02.000><c> lock</c>\n",
    "a.csv": 'Tolls\n\ngood,toll,note\nzinc,4.35,"a, ""b"""\n锌,2,\noak,3,c\n',
    "a.md": "---\ntitle: Café\ndate: 9 March 2031\ntags: [a, b]\n---\n# 北港\n\n![a](a.png) text\n",
    "a.eml": "From: Ada <a@public.test>\nSubject: =?utf-8?q?Caf=C3=A9?=\nContent-Type: text/plain; charset=gbk\n\nHi.",
    "a.html": "<title>A</title><h1>北港</h1><ol start=2><li>a<sup>2</sup><ul><li><code>b</code></ul></ol><pre>c</pre>"
    "<table><tr><th rowspan=2>d<th>e<tr><th>f<tr><td>g<td><img alt=h></table><math><msup><mi>x</mi><mn>2</mn></msup>",
}
PIECES = [
    *(piece.encode() for piece in '\n \r \0 " , ; \t < > ² ٣ \ufeff \u2028 --> sep= ``` --- &#1; &#xd800;'.split(" ")),
    *b"<table> </td> <tr> <li> </ul> <mroot> <pre> </html> <frameset> \xff \xff\xfe \x81 \x1b$B \xed\xa0\x80".split(),
]


def damaged(data, chance):
    for _ in range(chance.choice([1, 2, 8])):
        at = chance.randrange(len(data) + 1)
        data = data[:at] + chance.choice(PIECES) + data[at + chance.choice([0, 0, 1, 9]) :]
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_text_or_a_refusal(read, name):
    chance, taken = random.Random(name), 0
    for _ in range(100):
        try:
            text = read(damaged(SAMPLES[name].encode(), chance), name)
        except SourceError as refusal:
            assert refusal.__cause__ is None
        else:
            taken += bool(f"{text.title}{text.body}".encode())
    assert taken > 30


@pytest.mark.parametrize("label", ["punycode", "idna", "unicode_escape", "hex"])
def test_a_declared_codec_that_is_no_character_set_is_passed_over(read, label):
    assert read(f"<meta charset={label}><p>Café \\n.</p>".encode("cp1252"), "a.html").body == "Café \\n."


def test_merged_cells_cannot_multiply_a_page(read):
    page = "<table><tr><td>a<td>b" + "<tr><td rowspan=50 colspan=50>x" * 200
    assert len(read(page, "a.html").body) < len(page)
