"""The viewer's conversation, in a browser."""

import json

import httpx2
from support.answers import says
from support.model import error
from support.tools import files

from wikic import Wiki
from wikic.view import Viewer


def ask(tab, question):
    turns = tab.locator(".turn").count()
    tab.fill("textarea", question)
    tab.keyboard.press("Enter")
    tab.wait_for_selector(f"#turn_{turns}")
    tab.wait_for_load_state()
    return tab.locator(f"#turn_{turns}")


def test_a_follow_up_is_answered_with_cards_and_can_be_saved(viewer, valley, tab):
    tab.goto(viewer.url)
    tab.click("nav >> text=Ask")
    tab.wait_for_load_state()
    ask(tab, "When did Tarn Bridge open?")
    turn = ask(tab, "How long is it?")
    assert "140 m" in turn.locator(".prose").inner_text()
    assert "[" not in turn.locator(".prose").inner_text()
    turn.locator("a.cite").first.hover()
    assert "140 m" in "".join(tab.locator(".card:visible mark").all_inner_texts())

    tab.keyboard.press("Escape")
    tab.fill("textarea", "A draft")
    turn.locator("button.save").click()
    turn.locator(".saved").wait_for()
    tab.wait_for_load_state()
    assert tab.input_value("textarea") == "A draft"
    [saved] = valley.path.glob("queries/*.md")
    assert "140 m" in saved.read_text("utf-8")
    turn.locator("a.cite").first.click()
    assert "140 m" in tab.wait_for_selector(".line.marked").inner_text()

    tab.go_back()
    tab.wait_for_load_state()
    tab.click("text=New conversation")
    tab.wait_for_selector(".turn", state="detached")


def test_a_model_answers_and_its_failure_is_shown(valley, model, tab):
    model.handlers["answer"] = says("Tarn Bridge was opened in 1902. {1902}")
    with Viewer(Wiki(valley.path, model="mock"), port=0) as viewer:
        tab.goto(viewer.url + "ask.html")
        turn = ask(tab, "When did <b>Tarn Bridge</b> open?")
        assert turn.locator("h2").inner_text() == "When did <b>Tarn Bridge</b> open?"
        said = turn.locator(".prose").inner_text().strip().rstrip("12")
        assert said == "Tarn Bridge was opened in 1902. (source dated 2021-04-12)"
        assert "1902" in "".join(tab.locator(".card mark").all_text_contents())
        assert "Written by mock" in turn.inner_text()
        model.intercept = lambda asked: error(401, "No such key.")
        assert "own passages are given" in ask(tab, "Who designed Tarn Bridge?").locator(".warning").inner_text()


def test_a_question_that_fails_stays_in_the_box(valley, tab):
    with Viewer(valley, port=0) as viewer:
        tab.goto(viewer.url + "ask.html")
    tab.fill("textarea", "What is Tarn Bridge?")
    tab.keyboard.press("Enter")
    assert "has stopped" in tab.inner_text(".ask .warning")
    assert tab.input_value("textarea") == "What is Tarn Bridge?"


def test_another_origin_can_neither_spend_tokens_nor_write(valley, model):
    question = "When did Tarn Bridge open?"
    with Viewer(Wiki(valley.path, model="mock"), port=0) as viewer:

        def post(action, origin, **request):
            return httpx2.post(viewer.url + action, content=json.dumps(request), headers={"Origin": origin}, timeout=60)

        assert post("ask", "http://localhost:1", question=question).status_code == 403
        assert model.calls == []
        own = viewer.url.rstrip("/")
        assert post("ask", own, question=question).json() == {"turn": 0}
        before = files(valley.path)
        assert post("save", "null", turn=0, question=question).status_code == 403
        assert "earlier conversation" in post("save", own, turn=0, question="Another?").text
        assert files(valley.path) == before


def test_an_export_has_no_box(valley, tmp_path):
    valley.export("html", tmp_path / "site")
    assert [path for path, data in files(tmp_path / "site").items() if "ask" in path or b"ask.html" in data] == []
