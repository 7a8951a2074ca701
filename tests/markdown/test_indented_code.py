import pytest

from wikic.language.sentences import read_sentences


def code(text):
    return [sentence.text for sentence in read_sentences(text) if sentence.kind == "code"]


@pytest.mark.parametrize("indent", ["\t", "    "])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_indented_code_keeps_its_lines(indent, newline):
    lines = ["$ pump --on *", "  # wait", "- 30 cm", "", "$ git add ."]
    text = "Run this:\n\n" + "\n".join(indent + line if line else "" for line in lines) + "\n\nThen leave.\n"
    assert [s.text for s in read_sentences(text.replace("\n", newline))] == [
        "Run this:",
        "\n".join(["```", *lines, "```"]),
        "Then leave.",
    ]


def test_under_a_list_item_code_is_indented_further():
    text = "1. Start the pump\n\n    which takes a minute\n\n        pump --on\n        pump --check\n\n2. Wait\n"
    assert code(text) == ["```\npump --on\npump --check\n```"]


@pytest.mark.parametrize(
    "text",
    [
        "!!! warning\n\n    Never drain the lock on a rising tide.\n",
        "Notes\n\n    The lock opened in 1889, and\nthe keeper moved in\n",
        "灯塔\n\n    灯塔建于1931年\n\n    塔高28米。\n",
        "- Gates\n\n\t- Upper gate\n\t- Lower gate\n",
    ],
)
def test_indented_prose_is_no_code(text):
    assert (code(text), len(read_sentences(text)) > 1) == ([], True)


def test_a_runbooks_indented_commands_reach_its_page_in_a_fence(wiki, note):
    steps = "1. Shut the gate.\n\n       gate shut *\n       gate check\n\n2. Start the pump.\n"
    wiki.ingest(note("drain", f"# Draining runbook\n\n{steps}"))
    assert "   ```\n   gate shut *\n   gate check\n   ```" in next(wiki.path.glob("sources/*.md")).read_text()
