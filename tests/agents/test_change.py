"""A new fact retires an old one, leaves it in doubt, or leaves it alone."""

from pathlib import Path

import pytest
from support.tools import files, lint_errors, pages

from wikic import UsageError
from wikic.memory import changes, phrasing
from wikic.memory.entries import Entry

RETIRED = """
CI: we use Jenkins | Tooling: we moved from Jenkins to GitHub Actions
Our CRM is Hubspot | We moved from Hubspot to Attio
Stand-up is at 9:30 | Stand-up is now at 10:00
Editor: vim | Editor: now Helix
Linting: we use flake8 | Linting: we now use ruff
Deploys: we deploy on Tuesdays | Schedule: deploys moved to Thursdays
I live in Berlin | I moved to Lisbon, so I live there now
Staging runs Postgres 14 | Staging now runs Postgres 16
We use Redis for sessions | We no longer use Redis for sessions
Package manager: always use npm | Package manager: from now on use pnpm
Reviews: a change needs two approvals | Reviews: a change now needs one approval
The API rate limit is 100 requests a minute | We raised the API rate limit to 500 requests a minute
The office VPN gateway is 10.0.4.1 | IT moved the gateway to 10.8.0.1
Uploads are limited to 10 MB | We raised the cap on uploads to 50 MB
发布流程：周三灰度 | 发布流程：灰度改成周二
我们用 Jenkins 做持续集成 | 持续集成从 Jenkins 迁到了 GitHub Actions
缓存：会话存在 Redis 里 | 架构调整：会话不再存 Redis
周会：每周一上午十点 | 通知：周会改到周三下午两点
包管理：前端用 yarn | Tooling: the frontend switched to pnpm
告警：发到钉钉群 | 告警：公司不用钉钉了，改发飞书
我住在杭州 | 我现在住在成都
"""
DOUBTED = """
Release process: canary on Wednesday | Release process: canary on Tuesday
Indentation: use tabs | Indentation: use spaces
Stand-up is at 9:30 | Stand-up is at 10:00
Semicolons: always write semicolons in scripts | Semicolons: never write semicolons in scripts
Tests: never mock the database | Tests: tests now run in parallel
Database: production runs Postgres 14 | Database: staging now runs Postgres 16
Frontend tests are written with Jest | Tooling: we ripped out Jest in favour of Vitest
Tickets: bugs are tracked in Jira | Process: Jira is read-only, file things in Linear
端口：本地服务跑在 8080 | 开发：8080 跟代理冲突，挪去 9090 了
文档：技术方案写在语雀 | 协作：语雀太贵了，方案还是放飞书吧
On-call: Marta takes the pager | Team: Ivo has taken over the pager from Marta
值班：每周一交接 | 值班：每周四交接
Commits: write them in English | Commits: from now on sign every commit
提交信息：一律用英文 | 提交信息：以后每次提交都要签名
Mail: we send it through Postmark | Mail: the Brevo contract started, so it all goes there
"""
UNTOUCHED = """
Backups: they run on Monday | Stand-up moved from Monday to Tuesday
Languages: we write services in Go | Languages: we now also write services in Rust
Alice lives in Paris | Bob lives in Berlin
Alice lives in Paris | Bob now lives in Berlin
Berth 1: the chain is 11 metres long | Berth 2: the chain is 12 metres long
Package manager: always use pnpm, never npm | Tooling: we no longer use npm
Release process: canary on Wednesday | Release process: notes go in the changelog
Style: lines have at most 80 characters | Coverage was lowered from 80 to 70
Production runs Postgres 14 | Staging runs Postgres 16
Tests: use pytest | Tests: never skip a failing test
Frontend: we use React | Backend: we switched to FastAPI
Logging: never log passwords | Logging: logs are kept for 30 days
Privacy: never write customer names to logs | Branches: name them after the ticket, and keep them until it is closed
Tests: use pytest | Tests: the root cause of the flaky run was the clock
分页：列表接口用游标，不用 offset | 文档：改了接口要更新说明
前端：用 React | 后端：改用 FastAPI
备份：每周一凌晨做 | 周会：从周一改到周二
"""


def fact(said):
    topic, text = phrasing.split_topic(said)
    return Entry(f"memory/{topic}.md", f"# {topic}\n\n- {text}\n").facts[0]


@pytest.mark.parametrize(
    ("pair", "outcome"),
    [
        (pair, outcome)
        for pairs, outcome in ((RETIRED, (1, 0)), (DOUBTED, (0, 1)), (UNTOUCHED, (0, 0)))
        for pair in pairs.strip().splitlines()
    ],
)
def test_what_a_new_fact_does_to_an_old_one(pair, outcome):
    old, new = map(fact, pair.split(" | "))
    effect = changes.effect_of(new, [old])
    assert (len(effect.retired), len(effect.doubted)) == outcome


def on_day(monkeypatch, day):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1930780800 + (day - 9) * 86400))


def everything_shown(wiki, request):
    wiki.export_agents()
    orientation = wiki.orient().text.partition("Remembered:")[2]
    return [wiki.context(request).text, wiki.briefing(), orientation, Path("AGENTS.md").read_text()]


def test_a_change_under_another_topic_answers_in_the_old_facts_place(wiki):
    wiki.remember("CRM: we always use Hubspot")
    assert wiki.remember("We moved from Hubspot to Attio").replaced == ["we always use Hubspot"]
    for text in everything_shown(wiki, "what CRM do we use?"):
        assert "Attio" in text
        assert "always use Hubspot" not in text
    assert "always use" not in (wiki.path / "index.md").read_text()
    assert "Until 2031-03-09: we always use Hubspot" in (wiki.path / "_archive/memory/crm.md").read_text()
    assert not lint_errors(wiki)
    wiki.undo()
    assert list(pages(wiki.path)) == ["memory/crm.md"]


def test_facts_carry_their_date_and_the_newest_comes_first(wiki, monkeypatch):
    wiki.remember("Harbour: the gate code is with the warden")
    on_day(monkeypatch, 20)
    assert wiki.remember("Harbour: visitors park behind the mill").facts[0].startswith("visitors")
    for text in everything_shown(wiki, "harbour")[:3]:
        assert text.index("the mill (2031-03-20)") < text.index("the warden (2031-03-09)")


@pytest.fixture
def doubtful(wiki, monkeypatch):
    wiki.remember("Stand-up is at 9:30")
    on_day(monkeypatch, 20)
    assert wiki.remember("Stand-up is at 10:00").unsettled == ["Stand-up is at 9:30 (2031-03-09)"]
    return wiki


def unsettled(wiki):
    return [finding.message for finding in wiki.lint().findings if finding.rule == "unsettled-memory"]


def test_a_doubtful_pair_is_shown_together_reported_and_exported_once(doubtful):
    *told, exported = everything_shown(doubtful, "is anything at 9:30?")
    for text in told:
        assert "10:00 (2031-03-20) [unsettled; this may replace the earlier: Stand-up is at 9:30 (2031-03-09)]" in text
        assert text.count("9:30 (") == 1
    assert ("10:00" in exported, "9:30" in exported, doubtful.export_agents().unsettled) == (True, False, 1)
    [message] = unsettled(doubtful)
    assert "9:30 (2031-03-09)" in message
    before = files(doubtful.path)
    assert doubtful.remember("Stand-up is at 10:00").unsettled
    assert files(doubtful.path) == before


@pytest.mark.parametrize(
    ("settle", "left"),
    [
        (lambda wiki: wiki.remember("Stand-up is at 10:00", replaces="9:30"), ["10:00"]),
        (lambda wiki: wiki.remember("Stand-up is at 10:00", keep=True), ["9:30", "10:00"]),
        (lambda wiki: wiki.remember("Stand-up is at 9:30", keep=True), ["9:30", "10:00"]),
        (lambda wiki: wiki.forget(fact="10:00"), ["9:30"]),
    ],
)
def test_the_caller_settles_a_doubtful_pair(doubtful, settle, left):
    settle(doubtful)
    assert not unsettled(doubtful)
    assert [time for time in ("9:30", "10:00") if f"- Stand-up is at {time}" in doubtful.briefing()] == left


def test_a_fact_that_comes_back_is_the_newer_one(doubtful):
    doubtful.forget(fact="9:30")
    doubtful.remember("Stand-up is at 9:30")
    assert len(unsettled(doubtful)) == 1
    assert "- Stand-up is at 9:30 (2031-03-20) [unsettled" in doubtful.briefing()


def test_words_find_a_fact_under_any_topic_unless_several_have_them(wiki):
    wiki.remember("Mirror:\n- the pip mirror is slow\n- ask the porter for the key")
    wiki.remember("Cellar: the porter keeps the wine list")
    for ambiguous in (lambda: wiki.forget("porter"), lambda: wiki.remember("Staff: nobody", replaces="porter")):
        with pytest.raises(UsageError, match="several topics"):
            ambiguous()
    assert wiki.remember("Index: it is quick", replaces="slow pip").replaced == ["the pip mirror is slow"]
    assert wiki.forget("wine list").forgotten == ["memory/cellar.md"]
    assert "the key" in wiki.briefing()
