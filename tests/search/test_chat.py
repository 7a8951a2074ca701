import json
import subprocess

import pytest
from support.tools import command, environment

from wikic import UsageError


def test_a_follow_up_is_about_the_subject_of_the_question_before(valley, note):
    valley.ingest(note("mill", "# Tide Mill\n\nTide Mill is a mill. Tide Mill was designed by Bo Lind."))
    for subject, designer in (("Tarn Bridge", "Ilse Varga"), ("Tide Mill", "Bo Lind")):
        chat = valley.chat()
        chat.ask(f"What is {subject}?")
        assert designer in chat.ask("And who designed it?").answer
    assert "Ilse Varga" in chat.ask("What about Tarn Bridge?").answer
    assert "Kestrel Bay" in chat.ask("Where was Ilse Varga born?").answer


def test_a_chat_saves_its_last_answer_under_a_title_that_stands_alone(valley):
    chat = valley.chat()
    with pytest.raises(UsageError, match="no answer to save"):
        chat.save()
    chat.ask("When did Tarn Bridge open?")
    chat.ask("How long is it?")
    assert "140 m" in chat.sources[0].quote
    assert "How long is it? (Tarn Bridge)" in (valley.path / chat.save().saved).read_text()


def test_chat_works_on_a_pipe(valley):
    lines = "/save\nWhat is Tarn Bridge?\n\nHow long is it?\n/sources\n/what\n/save\n/quit\nWho is Ilse Varga?\n"
    arguments = command("chat", "--json", "--wiki", valley.path)
    done = subprocess.run(arguments, input=lines, text=True, capture_output=True, env=environment(), check=True)
    _, second, sources, saved = map(json.loads, done.stdout.splitlines())
    assert "140 m" in second["answer"]
    assert sources["citations"] == second["citations"]
    assert (valley.path / saved["saved"]).exists()
    assert "no answer to save" in done.stderr
