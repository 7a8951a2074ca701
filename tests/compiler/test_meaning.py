"""A statement that keeps its evidence's words and changes its sense does not pass, and is not folded into it."""

import pytest
from support.tools import pages

from wikic.verify.check import covers, equivalent, fault


def pairs(table):
    return pytest.mark.parametrize(("evidence", "statement"), [row.split(" => ") for row in table.strip().split("\n")])


@pairs("""
The ferry failed to pass its inspection. => The ferry passed its inspection.
The ferry passed its inspection. => The ferry failed to pass its inspection.
The council refused to fund the lock. => The council funded the lock.
The miller denied that the wheel was broken. => The wheel was broken.
The lock was not finished until 1902. => The lock was finished until 1902.
The population was 2,461 in 2010. => The population was not 2,461 in 2010.
The ferry rarely runs at night. => The ferry runs at night.
渡轮1990年险些沉没。 => 渡轮1990年沉没。
公司拒绝支付赔偿。 => 公司支付赔偿。
水库禁止游泳。 => 水库可以游泳。
渡轮未能通过检验。 => 渡轮通过了检验。
""")
def test_a_denial_is_neither_dropped_nor_added(evidence, statement):
    assert fault(statement, evidence)


@pairs("""
The paper falsely claimed that the mill burned down. => The mill burned down.
The paper falsely claimed that the mill burned down. => The paper claimed that the mill burned down.
It is a myth that the tower leans. => The tower leans.
The lock may close in winter. => The lock will close in winter.
The lock may close in winter. => The lock closes in winter.
The mayor allegedly took a bribe. => The mayor took a bribe.
The council plans to build a bridge. => The council built a bridge.
If the dam fails, the town floods. => The dam fails and the town floods.
报纸谎称磨坊已被烧毁。 => 磨坊已被烧毁。
水闸可能在冬季关闭。 => 水闸将在冬季关闭。
据说灯塔由渔民建造。 => 灯塔由渔民建造。
""")
def test_what_is_only_supposed_is_not_asserted(evidence, statement):
    assert fault(statement, evidence)


@pairs("""
The water of the lake is safe to drink. => The water of the lake is dangerous to drink.
The water of the lake is safe to drink. => The water of the lake is unsafe to drink.
Fishing from the pier is illegal. => Fishing from the pier is legal.
The council approved the new bridge. => The new bridge was rejected by the council.
The lock opened before 1902. => The lock opened in 1902.
The bridge is made of stone. => The bridge is made of steel.
Visitors may wear a helmet. => Visitors must wear a helmet.
The ferry sails from Orvik. => The ferry sails to Orvik.
The path runs under the bridge. => The path runs over the bridge.
水库禁止游泳。 => 水库允许游泳。
这里的水很安全。 => 这里的水很危险。
居民支持修建大坝。 => 居民反对修建大坝。
""")
def test_a_word_does_not_become_its_opposite(evidence, statement):
    assert fault(statement, evidence)


@pairs("""
The ferry carries under 40 cars. => The ferry carries over 40 cars.
The ferry carries no more than 40 cars. => The ferry carries more than 40 cars.
The ferry carries more than 40 cars. => The ferry carries 40 cars.
The fare is 5 crowns. => The fare is 5 dollars.
The fare is $5. => The fare is €5.
The bridge cost $2 million. => The bridge cost 2 million euros.
It cost 5 million Danish crowns. => It cost 5 million dollars.
The lake covers 40 hectares. => The lake covers 40 acres.
The bridge was built in 1957 and repaired in 1990. => The bridge was built in 1990.
Built in 1957, the bridge was repaired in 1990. => In 1957 the bridge was repaired.
The lock is 60 m long and 12 m wide. => The lock is 12 m long.
渡轮可载不到40辆车。 => 渡轮可载40多辆车。
票价为5美元。 => 票价为5欧元。
大桥建于1957年，1990年修缮。 => 大桥建于1990年。
水闸长60米，宽12米。 => 水闸长12米。
""")
def test_a_figure_keeps_its_unit_its_bound_and_its_place(evidence, statement):
    assert fault(statement, evidence)


@pairs("""
After a long season, Orvik Rovers defeated Skerry United at home. => Skerry United defeated Orvik Rovers.
The pump drives the wheel. => The wheel drives the pump.
He was born in Paris and died in Rome. => He was born in Rome.
他生于北京，卒于上海。 => 他生于上海。
Upper Weir feeds Lower Weir. => Lower Weir feeds Upper Weir.
United defeated Rovers. => United was defeated by Rovers.
青岚公司去年收购了北港集团。 => 北港集团去年收购了青岚公司。
红队击败了蓝队。 => 红队被蓝队击败。
""")
def test_two_things_do_not_change_places(evidence, statement):
    assert fault(statement, evidence)


@pairs("""
The ferry failed to pass its inspection. => The ferry did not pass its inspection.
The ferry did not pass its inspection. => The ferry failed to pass its inspection.
The lock may close in winter. => The lock might close in winter.
The lock opened in 1902 and may close in winter. => The lock opened in 1902.
The ferry carries more than 40 cars. => The ferry carries over 40 cars.
It cost $5m. => It cost $5 million.
He was born in Orvik, a town in Norway. => He was born in Norway.
The fare is $5. => The fare is five dollars.
The bridge was built in 1957 and repaired in 1990. => The bridge was repaired in 1990.
The bridge was built in 1957 and repaired in 1990. => The bridge, repaired in 1990, dates from 1957.
The lock opened before the mill was built. => The mill was built after the lock opened.
The mill grinds rye, oats and barley. => The mill grinds barley, oats and rye.
Upper Weir and Lower Weir are concrete. => Lower Weir and Upper Weir are concrete.
The lake is not safe for swimmers. => The lake is unsafe for swimmers.
水库禁止游泳。 => 水库不允许游泳。
渡轮可载超过40辆车。 => 渡轮可载40多辆车。
大桥建于1957年，1990年修缮。 => 大桥于1990年修缮。
红队击败了蓝队。 => 蓝队被红队击败。
北京大学和清华大学参加了比赛。 => 清华大学和北京大学参加了比赛。
""")
def test_the_same_sense_in_other_words_passes(evidence, statement):
    assert fault(statement, evidence) is None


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


def test_a_sentence_does_not_cover_a_claim_that_differs_from_it_in_a_small_word():
    over, under = "The road runs over the canal.", "The road runs under the canal."
    assert not covers(over, under, [], others=over)
    assert covers("The road runs both over and under the canal.", under, [], others=over)


def test_a_numbered_subject_does_not_replace_a_name_that_is_like_it():
    assert fault("昨天青岚二号发电机组宣布停产。", "昨天青岚机组发电宣布停产。", ["青岚二号发电机组"])
    assert fault("昨天青岚二号机组停产。", "昨天机组停产。", ["青岚二号机组"]) is None


def test_both_of_two_facts_that_differ_in_a_small_word_reach_the_page(wiki, note):
    facts = ["Orvik Road runs over the canal.", "Orvik Road runs under the canal."]
    wiki.ingest(note("a", facts[0]), note("b", facts[1]))
    assert all(fact in pages(wiki.path)["entities/orvik-road.md"] for fact in facts)


@pairs("""
The flood displaced 30 to 50 thousand people. => The flood displaced 30,000 to 50,000 people.
The lock was rebuilt in 1920–21. => The lock was rebuilt from 1920 to 1921.
The wheel is 5½ metres wide. => The wheel is 5.5 metres wide.
The tower is located at an altitude of 494 metres. => The tower sits at an elevation of 494 metres.
The miller and his son built the weir. => Together with his son, the miller built the weir.
乘客可在北港站转乘渡轮。 => 在北港站，乘客可以换乘渡轮。
岛上的灯塔只有北港灯塔一座。 => 北港灯塔是岛上唯一一座灯塔。
""")
def test_figures_in_short_and_everyday_synonyms_pass(evidence, statement):
    assert fault(statement, evidence) is None


@pairs("""
The flood displaced 30 to 50 thousand people. => The flood displaced 40,000 people.
The lock was rebuilt in 1920–21. => The lock was rebuilt in 1922.
The tower is located at an altitude of 494 metres. => The tower was bombed from a distance of 494 metres.
""")
def test_what_is_no_short_form_or_synonym_does_not(evidence, statement):
    assert fault(statement, evidence)
