"""Words that one may fairly put for another when restating a fact."""

from functools import cache

from wikic.language.words import content, stem

_ENGLISH = """
begin began begun start commence launch open | end finish conclude complete | build built construct erect
found establish create form | make made produce manufacture create | write wrote written author pen compose
name call title term dub rename known | locate situate lie lay sit stand stood base
elevation altitude height high tall | length long | width wide | depth deep | weight weigh | size area cover span
have contain include hold held feature comprise consist | receive get got obtain gain earn
give gave given grant provide offer supply | buy bought purchase acquire | use employ utilise utilize apply
show shown display demonstrate indicate reveal | say said state claim report assert note
think thought believe consider regard view | help aid assist support | need require | allow permit enable let
air broadcast premiere debut | release issue publish | film movie picture | song track single
play portray star act perform | lead led head direct command run ran | serve work act | live reside inhabit dwell
resident inhabitant people population | die died death | born birth | marry wed | join enter | leave left depart
move relocate transfer | change alter modify | replace succeed supersede | merge combine unite | defeat beat
rise rose increase grow grew | fall fell drop decline decrease | cause lead led result | happen occur take took place
keep kept retain maintain remain stay continue | choose chose chosen select pick | try attempt seek sought
big large major | small little minor | main chief principal primary | best top | famous notable known noted
near close adjacent | approximately roughly nearly | later subsequently afterwards | originally initially first
currently today present | usually typically generally commonly normally | mainly mostly chiefly primarily largely
whole entire total | part portion section | kind type sort form | company firm business corporation | town city
country nation state | region area district | team club side | game match | member part belong | aim goal purpose
link connect associate relate | home host | job role position post | money fund | illness disease | car automobile
"""
_CHINESE = """
位于 坐落 地处 | 建成 建造 修建 兴建 落成 | 成立 创立 创办 建立 创建 设立 | 开始 起 | 结束 终止
称为 叫作 叫做 名为 名叫 | 需要 必须
拥有 具有 设有 | 包括 包含 | 获得 得到 取得 赢得 | 担任 出任 任职 | 使用 采用 利用 | 认为 观点 看法 | 去世 逝世 病逝
出生 生于 | 导致 造成 引起 引发 | 大约 左右 约 | 目前 现在 现时 如今 | 古代 古时 | 当时 那时 | 后来 之后 随后 此后
许多 很多 不少 | 通常 一般 | 主要 大多 | 全长 总长度 长度 | 发行 推出 发布 | 栖息 生活 | 分布 见于 | 提供 给予
"""


@cache
def _english() -> list[frozenset[str]]:
    return [frozenset(map(stem, group.split())) for group in _ENGLISH.strip().replace("\n", "|").split("|")]


@cache
def _chinese() -> list[list[str]]:
    return [group.split() for group in _CHINESE.strip().replace("\n", "|").split("|")]


def reworded(statement: str, evidence: str) -> frozenset[str]:
    """The part of a statement's `content` for which the evidence has a synonym."""
    said, given = content(statement), content(evidence)
    english = (said & group for group in _english() if group & given)
    groups = (group for group in _chinese() if any(word in evidence for word in group))
    return frozenset[str]().union(*english, *(word for group in groups for word in group if word in statement))
