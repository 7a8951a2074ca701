import pytest
from support.model import completion, error
from support.tools import files

from wikic import UsageError, Wiki


def audit(asked):
    def number(words):
        return next((n for n, text in enumerate(asked.sentences, 1) if words in text), 0)

    clashes = [{"first": number("1988"), "second": number("1991"), "reason": "Two years."}, {"first": 1, "second": 99}]
    gaps = [{"sentence": number("Gannet"), "topic": topic} for topic in ("Gannet Valve", "Weir", "Invented Thing")]
    return {"contradictions": clashes, "gaps": gaps}


@pytest.fixture
def deep(sound, model):
    sound.page("ferry", "The ferry was launched in 1988.\n\nIt passes the Gannet Valve at the [[weir]] and [[lock]].")
    sound.page("lock", "It is deep.\n\nThe [[ferry]] was launched in 1991 above the [[weir]].")
    model.handlers["audit"] = audit
    return Wiki(sound.root, model="mock")


def test_both_sides_are_quoted_from_the_pages_and_nothing_is_asked_twice(deep, model):
    before = files(deep.path)
    report = deep.lint(deep=True)
    clash, gap = report.findings
    assert (clash.rule, clash.path, clash.line) == ("contradiction", "entities/ferry.md", 7)
    assert (
        '"The ferry was launched in 1988." But entities/lock.md:9 says: "The ferry was launched in 1991'
        in clash.message
    )
    assert (gap.rule, gap.line) == ("gap", 9)
    assert gap.message.startswith('No page explains "Gannet Valve": "It passes')
    assert report.usage.calls == len(model.calls) == 3
    assert deep.lint(deep=True).findings == report.findings
    assert deep.lint().findings == []
    assert (len(model.calls), files(deep.path)) == (3, before)


def test_a_question_that_is_too_large_is_asked_in_parts(deep, model):
    model.intercept = lambda asked: completion("{", "length") if len(asked.sentences) > 2 else None
    assert "contradiction" in {finding.rule for finding in deep.lint(deep=True).findings}


def test_pages_that_could_not_be_checked_fail_the_run(deep, model):
    model.intercept = lambda asked: error(401, "bad key")
    report = deep.lint(deep=True)
    assert not report.ok
    assert "did not check" in report.errors[0]


def test_it_needs_a_model(sound):
    with pytest.raises(UsageError, match="--model"):
        sound.wiki.lint(deep=True)
