"""Which pairs of statements from two sources are a conflict, which are history, and which are neither."""

import pytest

from wikic.data.passages import Origin, Passage
from wikic.data.records import CONFLICT, HISTORY
from wikic.stages.compile.conflicts import find_groups
from wikic.stages.compile.topics import Fact


def rows(table):
    return pytest.mark.parametrize("row", table.strip().split("\n"))


def relations(row):
    """What is found between two statements, from sources of different dates, whichever comes first."""
    facts = [
        Fact(
            Passage("", "", text, (1, 1), 0, 0, 0),
            Origin(year, "", year, year, "en", "", "", published=f"{year}-01-01"),
        )
        for year, text in zip(("2029", "2030"), row.split(" | "), strict=True)
    ]
    found, reverse = (find_groups(order, ["Orvik Mill", "青岚电站"]) for order in (facts, facts[::-1]))
    assert found == reverse
    return [group.kind for group in found]


@rows("""
Orvik Mill has one wheel. | Orvik Mill has two wheels.
Orvik Mill opened on 3 May 1902. | Orvik Mill opened on 5 March 1902.
Orvik Mill flooded on 1902-05-03. | Orvik Mill flooded on 1902-03-05.
Orvik Mill is 12 m tall. | Orvik Mill is 14 metres tall.
Orvik Mill is 12 m (39 ft) tall. | Orvik Mill is 14 m tall.
Orvik Mill is 12 metres tall. | Orvik Mill is 12 feet tall.
Orvik Mill is 12 metres tall. | Orvik Mill is 60 feet tall.
Orvik Mill has 2 wheels and 5 gates. | Orvik Mill has 3 wheels and 6 gates.
Orvik Mill has 2 wheels and 5 gates. | Orvik Mill has 5 wheels and 2 gates.
Orvik Mill cost 1500 crowns. | Orvik Mill cost 1800 crowns.
Orvik Mill cost $4 million to build. | Orvik Mill cost $5 million to build.
Orvik Mill was built in 1902 for 900 crowns. | Orvik Mill was built in 1905 for 700 crowns.
Orvik Mill opened in 1902 with 2 wheels. | Orvik Mill opened in 1903 with 2 wheels.
Orvik Mill employed 40 people in 1990. | Orvik Mill employed 50 people in 1990.
Orvik Mill holds 1200 sacks. | Orvik Mill holds 1500 sacks.
Orvik Mill holds more than 80 sacks. | Orvik Mill holds 60 sacks.
Orvik Mill holds over 80 sacks. | Orvik Mill holds under 80 sacks.
Orvik Mill dates from the 17th century. | Orvik Mill dates from the 18th century.
Orvik Mill was first repaired in 1957. | Orvik Mill was first repaired in 1990.
At Orvik Mill, turbine 1 yields 5 kW. | At Orvik Mill, turbine 1 yields 7 kW.
The wheels of Orvik Mill drive 4 stones. | The wheels of Orvik Mill drive 6 stones.
Orvik Mill is open to visitors. | Orvik Mill is not open to visitors.
青岚电站有一台机组。 | 青岚电站有三台机组。
青岚电站于1958年3月5日建成。 | 青岚电站于1958年5月3日建成。
青岚电站的大坝高60米。 | 青岚电站的大坝高60英尺。
青岚电站耗资1500万元。 | 青岚电站耗资1800万元。
青岚电站1号机组的功率为5兆瓦。 | 青岚电站1号机组的功率为7兆瓦。
""")
def test_figures_that_cannot_both_be_right_are_a_conflict(row):
    assert relations(row) == [CONFLICT]


@rows("""
Orvik Mill flooded in 1957. | Orvik Mill flooded in 1990.
Orvik Mill was repainted in May 1957. | Orvik Mill was repainted in June 1990.
Orvik Mill ground 40 tonnes in 1957. | Orvik Mill ground 40 tonnes in 1990.
Gate A of Orvik Mill is 4 m wide. | Gate B of Orvik Mill is 6 m wide.
At Orvik Mill, turbine 1 yields 5 kW. | At Orvik Mill, turbine 2 yields 7 kW.
Orvik Mill installed turbine 1 in 1957. | Orvik Mill installed turbine 2 in 1957.
Orvik Mill tracks the fault as CVE-2026-5222. | Orvik Mill tracks the fault as CVE-2026-5223.
The third wheel of Orvik Mill was built in 1957. | The fourth wheel of Orvik Mill was built in 1990.
The 1957 flood closed Orvik Mill. | The 1990 flood closed Orvik Mill.
Orvik Mill built the model MP4/10. | Orvik Mill built the model MP4/11.
The film was released by Orvik Mill in 2013. | The film was released by Orvik Mill in 2017.
Orvik Mill holds more than 80 sacks. | Orvik Mill holds 84 sacks.
Orvik Mill holds about 80 sacks. | Orvik Mill holds 84 sacks.
Orvik Mill is 12 metres tall. | Orvik Mill is 39 feet tall.
Orvik Mill cost 900 crowns. | Orvik Mill cost 100 dollars.
Orvik Mill has 2 wheels and 5 gates. | Orvik Mill has 5 gates and 2 wheels.
Orvik Mill opened in 1902. | Orvik Mill opened on 3 May 1902.
Orvik Mill ground rye from 1902. | Orvik Mill ground rye until 1950.
Orvik Mill has 2 wheels. | Orvik Mill does not have 3 wheels.
青岚电站1号机组的功率为5兆瓦。 | 青岚电站2号机组的功率为7兆瓦。
青岚电站一号机组于1958年建成。 | 青岚电站二号机组于1960年建成。
青岚电站A区有5台机组。 | 青岚电站B区有7台机组。
青岚电站于1990年大修。 | 青岚电站于2005年大修。
青岚电站有80多名工人。 | 青岚电站有84名工人。
""")
def test_statements_that_can_both_be_right_are_left_alone(row):
    assert relations(row) == []


@rows("""
Orvik Mill ground 40 tonnes in 1957. | Orvik Mill ground 70 tonnes in 1990.
A tour of Orvik Mill costs 3 crowns. | A tour of Orvik Mill costs 5 crowns.
Orvik Mill sets sluice_depth to 50. | Orvik Mill sets sluice_depth to 120.
Orvik Mill is managed by Ada Holm. | Orvik Mill is managed by Bo Lind.
青岚电站的 pool_size 为 50。 | 青岚电站的 pool_size 为 120。
青岚电站1990年发电40万度。 | 青岚电站2005年发电70万度。
""")
def test_a_figure_that_moved_is_history(row):
    assert relations(row) == [HISTORY]
