import base64
import io
import json

import pytest
from PIL import Image

from wikic.errors import SourceError
from wikic.language.sentences import read_sentences

KILN = "# Orvik Kiln\n\nIt holds 10⁶ bricks.\n\n## Upkeep\n\n> Warning: Let it cool.\n\n1. Run `vent`\n2. Reline it"
SAVED = {
    "a.rst": "Orvik Kiln\n==========\n\nIt holds 10\\ :sup:`6` bricks.\n\n.. It holds 900.\n\nUpkeep\n~~~~~~\n\n"
    ".. warning::\n\n   Let it cool.\n\n#. Run ``vent``\n#. Reline it\n",
    "a.org": "* Orvik Kiln :industry:\n:PROPERTIES:\n:ID: 5f1c\n:END:\nIt holds 10^6 bricks.\n\n# It holds 900.\n"
    "** COMMENT Old\nIt held 800.\n** Upkeep\n#+begin_warning\nLet it cool.\n#+end_warning\n"
    "1. Run =vent=\n2. Reline it",
    "a.tex": "\\documentclass{book}\\newcommand{\\kiln}{Orvik Kiln}\\begin{document}\\chapter{\\kiln}\n"
    "It holds 10\\textsuperscript{6} bricks. "
    "% It holds 900.\n\\iffalse It held 800. \\fi\n\\section{Upkeep}\\label{u}\n"
    "> Warning: Let it \\emph{cool}.\n\\begin{enumerate}\\item Run \\verb|vent|\n\\item Reline it\\end{enumerate}"
    "\\end{document}",
}


def png():
    data = io.BytesIO()
    Image.linear_gradient("L").save(data, "PNG")
    return data.getvalue()


@pytest.mark.parametrize("name", SAVED)
def test_a_markup_gives_its_prose_and_none_of_its_comments(read, name):
    text = read(SAVED[name], name)
    assert (text.title, text.body) == ("Orvik Kiln", KILN)


def test_sphinx_directives_keep_their_text_and_read_no_file(read, tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    saved = f".. include:: {tmp_path}/secret\n\n.. versionadded:: 2\n   It vents.\n\n"
    saved += ".. code-block:: sh\n   :linenos:\n\n   vent"
    text = read(saved, "a.rst")
    assert "It vents." in text.body and "```\nvent\n```" in text.body and "hunter2" not in text.body
    assert "includes are not read" in text.warnings[0]


def test_a_latex_table_keeps_its_columns_and_a_percent_sign(read):
    table = "\\begin{tabular}{lrr} & \\multicolumn{2}{c}{Flow} \\\\ Pump & low & high \\\\ "
    table += r"\hline Skua & 5\% & 7 \end{tabular}"
    assert read(table, "a.tex").body == "| Pump | Flow low | Flow high |\n| --- | --- | --- |\n| Skua | 5% | 7 |"


def test_an_open_org_task_is_unticked(read):
    assert read("* TODO New roof\n* DONE New door\n", "a.org").body == "- [ ] New roof\n\n- [x] New door"


def test_a_markup_that_is_not_read_is_refused_with_a_remedy(read):
    with pytest.raises(SourceError, match="pandoc -f mediawiki"):
        read("== Kiln ==\n{{Infobox}}", "a.wiki")
    with pytest.raises(SourceError, match="pandoc -f asciidoc"):
        read("= Kiln\n\n// It holds 900.", "a.adoc")
    assert "Infobox" in read("== Kiln ==\n{{Infobox}}", "a.wiki", force=True).body


def test_what_programs_keep_in_a_note_is_in_no_sentence():
    note = (
        "alias:: Old\n\nimport Tabs from '@theme/Tabs';\n\n- It is a kiln.\n  id:: 65f1\n\t- It fires.\n  :LOGBOOK:\n"
    )
    note += "  CLOCK: [2031-03-09]\n  :END:\n\n{/* It holds 900.\n\nOr 800. */}\n"
    assert [sentence.text for sentence in read_sentences(note)] == ["It is a kiln.", "It fires."]


def test_an_evernote_export_is_its_notes(read):
    note = "<note><title>{}</title><created>20310309T100000Z</created>"
    note += "<content><![CDATA[<en-note>{}</en-note>]]></content></note>"
    notes = note.format("Kiln", '<div><en-todo checked="false"/>Roof replaced</div>') + note.format("Bridge", "Opened.")
    assert read(f"<en-export>{notes}</en-export>", "a.enex").body == (
        "## Kiln\n\n- [ ] Roof replaced\n\nCreated: 2031-03-09\n\n## Bridge\n\nOpened.\n\nCreated: 2031-03-09"
    )


def node(parent, role, text, **more):
    return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}, **more}}


@pytest.mark.parametrize(
    "chat",
    [
        {"chat_messages": [{"sender": "human", "text": "灯塔？"}, {"sender": "assistant", "text": "1931。"}]},
        {
            "current_node": "c",
            "mapping": {
                "hidden": node(None, "user", "Be brief.", metadata={"is_visually_hidden_from_conversation": True}),
                "a": node("hidden", "user", "灯塔？"),
                "call": node("a", "assistant", 'search("灯塔")', recipient="browser"),
                "c": node("call", "assistant", "1931。"),
                "b": node("a", "assistant", "No"),
            },
        },
    ],
)
def test_an_exported_chat_is_its_dated_turns(read, chat):
    text = read(json.dumps([{"title": "灯塔", "create_time": 1930780800, **chat}]), "conversations.json")
    assert text.body == "# 灯塔\n\nUser (2031-03-09): 灯塔？\n\nAssistant (2031-03-09): 1931。"


def test_other_json_stays_whole_and_can_be_searched(read):
    body = read(json.dumps([{"author": "Ada", "text": "灯塔", "stars": 1.10, "path": "\\u4e00"}]), "a.json").body
    assert body == '```json\n[{"author": "Ada", "text": "灯塔", "stars": 1.1, "path": "\\\\u4e00"}]\n```'


@pytest.mark.parametrize(
    "quoted",
    [
        "On Sat, 8 Mar 2031 at 10:00, Bo Lind <bo@example.org> wrote:\n> I will repair the roof.",
        "On Sat, Mar 8, 2031 at 10:00 AM Bo Lind <\nbo@example.org> wrote:\n\n> I will repair the roof.",
        "Am 08.03.2031 um 10:00 schrieb Bo Lind:\n> I will repair the roof.",
        "Bo Lind <bo@example.org> 于2031年3月8日周六 10:00写道：\n> I will repair the roof.",
        "-----Original Message-----\nFrom: Bo Lind [mailto:bo@example.org]\nSent: Saturday, March 8, 2031 10:00 AM\n"
        "Subject: Roof\n\nI will repair the roof.",
    ],
)
def test_a_quoted_message_keeps_its_author_and_date(read, quoted):
    head = "From: Ada Holm <ada@example.org>\nDate: Sun, 09 Mar 2031 10:00:00 +0000\nSubject: Roof\n\n"
    body = read(f"{head}I will order bricks.\n\n{quoted}\n", "a.eml").body.replace("> ", "")
    assert body == "Ada Holm (2031-03-09): I will order bricks.\n\nBo Lind (2031-03-08): I will repair the roof.\n"


def test_each_message_of_a_mailbox_has_its_author(read):
    message = "From x Sun Mar  9 10:00:00 2031\nFrom: {}\nDate: 9 Mar 2031 10:00 +0000\nSubject: Roof\n\nI will.\n\n"
    body = read(message.format("Ada") + message.format("Bo"), "a.mbox").body
    assert body == "## Roof\n\nAda (2031-03-09): I will.\n\n## Roof\n\nBo (2031-03-09): I will."


@pytest.mark.parametrize(
    ("saved", "when"),
    [
        ("[19/03/2031, 10:00:01] Ada: Bricks.\n[19/03/2031, 10:02:00] Bo Lind: I will.\n", "2031-03-19"),
        ("19.03.2031, 10:00 - Ada: Bricks.\n19.03.2031, 10:02 - Bo Lind: I will.\n", "2031-03-19"),
        ("Ada  0:03\nBricks.\n\nBo Lind  0:09\nI will.\n", "0:09"),
    ],
)
def test_a_saved_chat_has_a_paragraph_for_each_turn(read, saved, when):
    assert read(saved, "chat.txt").body.endswith(f": Bricks.\n\nBo Lind ({when}): I will.\n")


def test_a_speaker_in_captions_holds_until_the_next(read):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nBo: Thanks.\n\n2\n00:00:02,000 --> 00:00:03,000\nI will.\n"
    assert read(cues, "a.srt").body.endswith("[00:00:02] Bo: I will.")


def test_plain_text_keeps_its_title_tables_and_trees(read):
    text = read("Orvik Kiln\n\nPrices:\nmetal\tcrowns\nzinc\t4\nkiln/\n├── flue\n└── door\nThe end.\n", "a.txt")
    assert text.title == "Orvik Kiln"
    assert text.body == (
        "# Orvik Kiln\n\nPrices:\n\n| metal | crowns |\n| --- | --- |\n| zinc | 4 |\n\n"
        "```\nkiln/\n├── flue\n└── door\n```\n\nThe end.\n"
    )
    for prose in ("It is a kiln.\n\nIt fires.\n", "The kiln was built\nby hand in three long and very wet summers.\n"):
        assert read(prose, "a.txt").body == prose


@pytest.mark.parametrize("form", ["![Plan](data:{})", '<img src="data:{}">', "![Plan][p]\n\n[p]: <data:{}>"])
@pytest.mark.parametrize("dropped", [False, True])
def test_an_embedded_picture_goes_to_the_assets(wiki, note, form, dropped):
    encoded = base64.b64encode(png()).decode()
    file = note("kiln", "# Orvik Kiln\n\nOrvik Kiln is a kiln.\n\n" + form.format(f"image/png;base64,{encoded}"))
    if dropped:
        wiki.ingest(note("other", "Tarn Bridge is a bridge."))
        file.rename(wiki.path / "raw" / file.name)
    [source] = (wiki.compile() if dropped else wiki.ingest(file)).sources
    [asset] = (wiki.path / "raw/assets").glob("*.png")
    raw = (wiki.path / source.raw).read_text()
    assert asset.read_bytes() == png() and f"../assets/{asset.name}" in raw and encoded[:60] not in raw


def test_code_in_an_org_quotation_stays_in_it(read):
    saved = "#+begin_quote\nRun:\n#+begin_src sh\nvent\n#+end_src\n#+end_quote\nDone."
    assert read(saved, "a.org").body == "> Run:\n> \n> ```sh\n> vent\n> ```\n\nDone."


def test_latex_keeps_its_comparisons_and_drops_its_rules(read):
    assert read("\\rule{3in}{0.4pt}\n\nKeep it \\textless{} 900 C.", "a.tex").body == "Keep it < 900 C."


def test_a_chat_export_that_is_cut_short_is_kept_with_a_warning(read):
    text = read('[{"role": "user", "content": "Who repairs it?"}, {"role": "assi', "a.json")
    assert "Who repairs it?" in text.body and "not valid JSON" in text.warnings[0]


def test_no_break_spaces_hide_no_comment_and_no_speaker(read):
    assert read("It is a kiln.\n# It holds 900.".replace(" ", "\xa0"), "a.org").body == "It is a kiln."
    chat = "[2031-03-09, 10:00] Ada: Who?\n[2031-03-09, 10:01] Bo: Me.\n".replace(" ", "\xa0")
    assert "Bo (2031-03-09): Me." in read(chat, "a.txt").body
