"""The verifier, its test, and the notation in which a model cites."""

import json
import random

import pytest
from support import cases
from support.model import Asked

from wikic.llm.calls import Call, response_format
from wikic.llm.requests import Reply
from wikic.verify.cited import parse, read_numbers, statements_of, write_numbers
from wikic.verify.repair import check_and_repair
from wikic.verify.statements import QUOTED, REFUSED, UNTESTED, VERIFIED, Excerpt, Literals, Statement
from wikic.verify.verifier import Verifier

EXCERPTS = [
    Excerpt("Gull Tower is 41 m tall.", "Survey (2029-05-01)"),
    Excerpt("It was built by Orvik Works in 1902.", "Survey (2029-05-01)", leans_on=1),
    Excerpt("Die Brücke ist für Autos nicht geöffnet.", "Führer"),
]
TRUE = Statement("Orvik Works built Gull Tower in 1902.", (2,))
FALSE = Statement("Gull Tower was built by Skerry Works.", (2,))


def verifier(asked, verify=cases.verdicts, repair=cases.rewrites, excerpts=EXCERPTS):
    def ask(request):
        call = Call((request,))
        asked.append(
            Asked({"messages": call.messages, "response_format": response_format(call.kind.name, call.schema)})
        )
        reply = {"verify": verify, "repair": repair}[request.kind.name](asked[-1])
        return Reply(call.read(json.dumps(reply))[request], "judge")

    return Verifier(excerpts, "Gull Tower", "page.md", ask)


def test_a_sources_own_words_pass_with_no_call_wherever_they_are_cited():
    asked = []
    [verdict] = verifier(asked).judge([Statement("Gull Tower is 41 m tall.", (3,))])
    assert (verdict.state, verdict.statement.cites, asked) == (QUOTED, (1,), [])


def test_a_part_of_a_sentence_is_not_its_own_words():
    asked = []
    refuse = lambda a: cases.verdicts(a, lambda s: cases.is_supported(s) and "Autos geöffnet" not in s.text)  # noqa: E731
    [verdict] = verifier(asked, refuse).judge([Statement("Die Brücke ist für Autos geöffnet.", (3,))])
    assert (verdict.state, verdict.by) == (REFUSED, "judge")


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (Statement("Gull Tower is tall.", ()), "cites no passage"),
        (Statement("Gull Tower is tall.", (9,)), "cites no passage"),
        (Statement("Gull Tower is 14 m tall.", (1,)), "figure 14"),
        (Statement("See https://made.up/tower.", (1,)), "address https://made.up/tower"),
        (Statement("Run `rm -rf tower`.", (1,)), "code `rm -rf tower`"),
        (Statement("| Gull Tower | 41 m |", (1,), under="| Name | Height in 1850 |"), "figure 1850"),
    ],
)
def test_code_refuses_what_is_certainly_wrong(statement, reason):
    asked = []
    [verdict] = verifier(asked).judge([statement])
    assert (verdict.state, reason in verdict.reason, asked) == (REFUSED, True, [])


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("The mill has 3 wheels.", "The mill has three wheels."),
        ("The town has 1,200 people.", "The town has 1200 people."),
        ("It cost 2.5 million crowns.", "It cost 2,500,000 crowns."),
        ("It opened on 9 March 2031.", "It opened on 2031-03-09."),
        ("It serves 700,000 requests.", "It serves 700k requests."),
        ("It was rebuilt in 2016–17.", "Work began in 2016 and ended in 2017."),
        ("它于2031年3月9日启用。", "It opened on 9 March 2031."),
        ("该镇有1.2万人。", "该镇有一万二千人。"),
        ("灯塔于1931年建成。", "灯塔建于一九三一年。"),
    ],
)
def test_a_figure_may_be_spelled_another_way(statement, evidence):
    assert Literals([evidence]).lacks(statement) is None


@pytest.mark.parametrize("statement", ["It was rebuilt in 2016–18.", "It has 17 doors.", "It serves 7,000 requests."])
def test_a_short_form_stands_for_one_figure_only(statement):
    assert Literals(["Work began in 2016 and ended in 2017. It serves 700k requests."]).lacks(statement)


def test_the_model_judges_the_rest_beside_their_antecedents():
    asked = []
    true, false = verifier(asked).judge([TRUE, FALSE])
    assert (true.state, true.by, true.statement.cites, false.state) == (VERIFIED, "judge", (1, 2), REFUSED)
    assert len(asked) == 1


@pytest.mark.parametrize("answer", [True, False])
def test_a_verifier_that_gives_one_answer_to_all_is_tried_twice_and_never_believed(answer):
    asked = []
    [verdict] = verifier(asked, lambda a: cases.verdicts(a, lambda s: answer)).judge([TRUE])
    assert (verdict.state, len(asked), "failed its test" in verdict.reason) == (UNTESTED, 2, True)
    assert asked[0].data != asked[1].data


def test_a_verifier_that_fails_once_has_its_second_verdicts_count():
    asked = []
    judged = verifier(asked, lambda a: cases.verdicts(a, lambda s: len(asked) == 1 or cases.is_supported(s)))
    assert [verdict.state for verdict in judged.judge([TRUE, FALSE])] == [VERIFIED, REFUSED]


def test_guessing_rarely_passes_a_false_statement():
    chance = random.Random(1)
    guess = verifier([], lambda a: cases.verdicts(a, lambda s: chance.random() < 0.5))
    passed = sum(guess.judge([Statement(f"{FALSE.text}{'!' * n}", (2,))])[0].passed for n in range(100))
    assert passed < 25


@pytest.mark.parametrize("text", ["北港灯塔是一座石塔。", "it is wet", "7", "| a | b |"])
def test_any_passage_can_be_tested_on(text):
    yes = verifier([], lambda a: cases.verdicts(a, lambda s: True), excerpts=[Excerpt(text)])
    assert yes.judge([Statement("Something else.", (1,))])[0].state == UNTESTED


def test_a_refused_statement_is_repaired_once():
    asked = []
    mend = lambda a: cases.rewrites(a, lambda s: "Orvik Works built the tower. {2}")  # noqa: E731
    checked = check_and_repair(verifier(asked, repair=mend), [TRUE, FALSE], "English")
    assert [v.statement.text for v in checked.verdicts if v.passed] == [TRUE.text, "Orvik Works built the tower."]
    assert [v.statement.text for v in checked.refusals] == [FALSE.text]
    assert [one.kind for one in asked] == ["verify", "repair", "verify"]
    assert "Why: not in the passages" in asked[1].data


def test_a_writer_that_insists_gets_no_second_verdict():
    asked = []
    checked = check_and_repair(verifier(asked), [FALSE], "English")
    assert (checked.verdicts[0].state, [one.kind for one in asked]) == (REFUSED, ["verify", "repair"])


def test_numbers_are_read_as_they_are_written():
    assert write_numbers([9, 3, 7, 8]) == "3,7-9"
    assert read_numbers("{3, 7–9}{1}") == (3, 7, 8, 9, 1)
    assert read_numbers("{{4}}-{{6}}") == (4, 5, 6)


def test_markdown_is_read_into_cited_elements():
    elements = parse(
        "A mill [3] stands here {1}. It is `a{2}` old. It leaks.{4-5}\n{{7}}\n## Parts {1}\nIt has:\n"
        "- **Wheels:** two. {2}\n  1. North {3}\n\n"
        "| Part | Age |\n|---|---|\n| Roof | new {6} |\n\n灯塔很高。{8}它是白的{9}。"
    )
    assert [(e.form, e.text, e.cites) for e in elements] == [
        ("prose", "A mill [3] stands here.", (1,)),
        ("prose", "It is `a{2}` old.", (4, 5)),
        ("prose", "It leaks.", (4, 5)),
        ("placed", "", (7,)),
        ("heading", "Parts", ()),
        ("prose", "It has:", (2, 3)),
        ("item", "Wheels: two.", (2,)),
        ("item", "North", (3,)),
        ("row", "| Roof | new |", (6,)),
        ("prose", "灯塔很高。", (8,)),
        ("prose", "它是白的。", (9,)),
    ]
    assert [(e.marker, e.depth, e.strong) for e in elements if e.form == "item"] == [("-", 0, 6), ("1.", 1, 0)]
    assert [s.under for s in statements_of(elements)][6:9] == ["It has:", "It has:", "| Part | Age |"]


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ("笔记很小。{1}**写入立即存盘**，但稍后生效。{2}", ["笔记很小。", "写入立即存盘，但稍后生效。"]),
        ("**It is small. It is fast** too. {1}", ["It is small.", "It is fast too."]),
        ("Its size is 2**8 bytes. {1}", ["Its size is 2**8 bytes."]),
    ],
)
def test_bold_that_runs_over_a_full_stop_leaves_no_stars(markdown, texts):
    assert [element.text for element in parse(markdown)] == texts


def test_a_call_shows_a_long_passage_once():
    long = "Orvik Mill is a tide mill at the head of the estuary, and it has ground rye since the year 1802."
    requests = []
    for subject, excerpts in (("Mill", [long]), ("Rye", ["Rye is a grain.", long])):
        verifier = Verifier([Excerpt(text) for text in excerpts], subject, subject, requests.append)
        verifier.judge([Statement("The mill grinds rye.", tuple(range(1, len(excerpts) + 1)))])
    data = Call(tuple(requests)).messages[-1]["content"]
    assert (data.count(f"}} {long}"), "{1} Rye is a grain.\n{2} = {1} of case 1\n" in data) == (1, True)


def test_a_quotation_keeps_every_cited_passage_that_has_its_words():
    excerpts = [Excerpt("It has 2 wheels."), Excerpt("It is old."), Excerpt("It has 2 wheels.", "Another source")]
    verdict = Verifier(excerpts, "Mill", "", None).judge([Statement("It has 2 wheels.", (1, 2, 3))])[0]
    assert (verdict.state, verdict.statement.cites) == (QUOTED, (1, 3))
