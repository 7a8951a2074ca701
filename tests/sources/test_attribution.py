import pytest

LONG = "It will take some weeks of hard work in the cold. " * 12
MAIL = "From: {} <bo@example.org>\nSubject: Orvik Kiln\nDate: 9 Mar 2031 10:00 +0000\nMIME-Version: 1.0\n\n{}"
SAID = {
    "call.vtt": "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ada Holm>Orvik Kiln is our brick kiln.\n\n"
    "00:05.000 --> 00:09.000\n<v Bo Lind>Thanks for that. I will repair the roof.",
    "chat.txt": f"Ada Holm  0:03\nOrvik Kiln is our brick kiln.\n\nBo Lind  0:09\n{LONG}I will repair the roof.",
    "alone.eml": MAIL.format("Bo Lind", f"{LONG}I will repair the roof."),
    "reply.eml": MAIL.format("Ada Holm", "Good.\n\nOn 8 March 2031, Dr. Bo Lind of Orvik Harbour wrote:\n")
    + f"> {LONG}I will repair the roof.",
}


@pytest.mark.parametrize("name", SAID)
def test_a_model_is_shown_the_speaker_with_every_passage_of_a_turn(written, model, note, name):
    written.ingest(note(name, SAID[name]))
    [passage] = [p.text for p in model.of_kind("read")[0].passages if "repair the roof" in p.text]
    assert "Bo Lind" in passage and "Ada Holm" not in passage


@pytest.mark.parametrize("name", SAID)
def test_an_answer_names_the_speaker(wiki, note, name):
    wiki.ingest(note(name, SAID[name]))
    [line] = [line for line in wiki.query("Who will repair the roof?").answer.split("\n") if "repair the roof" in line]
    assert "Bo Lind" in line


def test_a_message_that_does_not_speak_of_its_sender_stays_as_written(read):
    assert read(MAIL.format("Bo Lind", "The kiln is shut."), "a.eml").body == "The kiln is shut."
