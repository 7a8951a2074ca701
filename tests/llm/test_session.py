"""The loop that asks: rounds, the judge, packed calls and images."""

import base64
import json
from dataclasses import replace
from pathlib import Path

import pytest
from support.model import completion, error

from wikic import ModelError, Wiki
from wikic.llm.batch import make_task
from wikic.llm.calls import Call
from wikic.llm.options import Options
from wikic.llm.requests import Request
from wikic.pipeline import task_files
from wikic.pipeline.tasks import Tasks
from wikic.storage.replies import open_session
from wikic.verify.verifier import VERIFY

UNJUDGED = replace(VERIFY, version=0, judged=False)


def case(subject, kind=VERIFY, **more):
    statements = [{"text": "It stands.", "cites": "1", "under": "", "label": False}]
    return Request(kind, {"subject": subject, "passages": "It stands.", "statements": statements}, subject, **more)


@pytest.fixture
def agreeing(model):
    model.intercept = lambda asked: completion(
        json.dumps({"items": [{"id": number, "unsupported": []} for number in range(1, 13)]})
    )
    return model


def test_judged_requests_go_to_the_judge_and_its_cache(agreeing, tmp_path):
    def both(replies):
        return [reply and reply.by for reply in (replies.get(case("a", UNJUDGED)), replies.get(case("a")))]

    assert open_session(tmp_path, Options("writer", "first")).run(both) == ["writer", "first"]
    assert open_session(tmp_path, Options("writer", "second")).run(both) == ["writer", "second"]
    assert open_session(tmp_path, Options("writer", "first")).run(both) == ["writer", "first"]
    assert sorted(asked.body["model"] for asked in agreeing.calls) == ["first", "second", "writer"]


def test_one_limit_holds_for_the_model_and_the_judge_over_all_rounds(agreeing, tmp_path):
    session = open_session(tmp_path, Options("writer", "judge", max_calls=2))

    def in_turn(replies):
        return replies.get(case("a", UNJUDGED)) and replies.get(case("b")) and replies.get(case("c"))

    assert session.run(in_turn) is None
    assert (len(agreeing.calls), list(session.failures.values())) == (2, ["Stopped at --max-calls 2."])


def test_a_flagged_request_does_not_fail_those_that_share_its_call(agreeing, tmp_path):
    agree = agreeing.intercept
    agreeing.intercept = lambda asked: error(403, "Flagged") if "subject 5" in asked.data else agree(asked)
    session = open_session(tmp_path, Options("mock"))
    answered = session.run(lambda replies: [bool(replies.get(case(f"subject {n}"))) for n in range(8)])
    assert answered == [n != 5 for n in range(8)]
    with pytest.raises(ModelError, match="Flagged"):
        session.ask(case("subject 5"))


def test_images_follow_the_data_and_are_part_of_the_key(front, tmp_path):
    sent = []
    front.routes["/v1/chat/completions"] = lambda body: sent.append(body) or completion('{"unsupported": []}')
    session = open_session(tmp_path, Options("mock"))
    for image in (b"\x89PNG one", b"\xff\xd8 two", b"\x89PNG one"):
        session.ask(case("a", images=[image]))
    assert [body["messages"][-1]["content"][1]["image_url"]["url"] for body in sent] == [
        "data:image/png;base64," + base64.b64encode(b"\x89PNG one").decode(),
        "data:image/jpeg;base64," + base64.b64encode(b"\xff\xd8 two").decode(),
    ]


def test_the_judge_comes_from_the_environment(agreeing, monkeypatch):
    monkeypatch.setenv("WIKIC_JUDGE", "judge")
    Wiki("wiki", model="writer").doctor()
    Wiki("wiki", model="writer", judge="").doctor()
    assert [asked.body["model"] for asked in agreeing.calls] == ["writer", "judge", "writer"]


def test_the_judges_tasks_get_a_batch_file_of_their_own(tmp_path):
    tasks = [make_task(Call((case(name),)), None, name) for name in ("writer", "judge", "writer")]
    written = task_files.write(Tasks("writer", 3, tasks), Options(max_output_tokens=99), str(tmp_path), 10, 10**6)
    bodies = [[json.loads(line)["body"] for line in Path(file).read_bytes().splitlines()] for file in written.files]
    assert [[body["model"] for body in file] for file in bodies] == [["writer", "writer"], ["judge"]]
    assert bodies[1][0]["max_completion_tokens"] == 99
