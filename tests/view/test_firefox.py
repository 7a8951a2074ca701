"""The site in the system's Firefox, served and from file://."""

import shutil

import pytest
from support.firefox import ENTER, running


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("No Firefox on PATH.")
    with running(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def test_a_citation_leads_to_its_lines_and_back_and_search_answers(tall, publish, firefox):
    citation = "[...document.querySelectorAll('a.cite')].at(-1)"
    firefox.command("Navigate", url=publish(tall) + "wiki/entities/gull-tower.html")
    firefox.evaluate(f"{citation}.focus()")
    assert "207 windows" in firefox.wait_for("document.querySelector('.card:not([hidden]) mark')?.textContent")
    top = firefox.evaluate("scrollY")
    assert top > 500
    firefox.press(ENTER)
    assert "207 windows" in firefox.wait_for("document.querySelector('.quoted')?.textContent")
    firefox.command("Back")
    firefox.wait_for(f"document.activeElement === {citation}")
    assert firefox.evaluate("scrollY") == pytest.approx(top, abs=1)

    firefox.press("/stone")
    assert firefox.wait_for("document.querySelector('.hits[data-query=stone] strong')?.textContent") == "Gull Tower"
