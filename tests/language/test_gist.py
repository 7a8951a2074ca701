"""When two sentences are one fact."""

import pytest

from wikic.language.gist import equivalent


def pairs(table):
    return pytest.mark.parametrize(("evidence", "statement"), [row.split(" => ") for row in table.strip().split("\n")])


@pairs("""
The path runs over the bridge. => The path runs under the bridge.
The lock may close. => The lock will close.
The ferry sails from Orvik. => The ferry sails to Orvik.
The mill is open. => The mill was open.
The mill grinds rye and oats. => The mill grinds rye or oats.
Use gate A. => Use gate I.
He built the mill. => She built the mill.
The pump drives the wheel. => The wheel drives the pump.
The fare is $5. => The fare is €5.
The level is < 5. => The level is > 5.
Run `rm -r logs`. => Run `rm r logs`.
In 1902, Berit said the lock would open. => Berit said the lock would open in 1902.
渡轮从北港出发。 => 渡轮到北港出发。
红队把蓝队击败。 => 红队被蓝队击败。
""")
def test_different_facts_are_not_one(evidence, statement):
    assert not equivalent(statement, evidence)


@pairs("""
The lock is sixty metres long. => The lock is 60 m long
The lock opened in 1902. => In 1902, the lock opened.
The ferry doesn't carry more than 1,200 people. => The ferry does not carry over 1200 people.
磨坊有三个水轮。 => 磨坊有3个水轮。
""")
def test_one_fact_in_two_spellings_is_one(evidence, statement):
    assert equivalent(statement, evidence)
