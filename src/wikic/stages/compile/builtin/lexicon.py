"""What the built-in answerer knows about English and Chinese words."""

import re

from wikic.language import vocabulary
from wikic.language.names import fold, has_cjk
from wikic.language.words import STOPWORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(map(fold, text.split()))


_CLASSES = vocabulary.word_table("CLASSES")
NAME_ENDINGS = (*_CLASSES["place"], *_CLASSES["organisation"], *_CLASSES["vessel"])

# Words that name a part or kind of a document, never a subject.
DOCUMENT_WORDS = _words(
    """abstract acknowledgement acknowledgment agenda appendix article background bibliography bulletin changelog
    chapter checklist comparison conclusion content discussion doc document draft entry excerpt faq figure foreword
    glossary guide handbook home index intro introduction journal letter log manual meeting memo minute misc
    miscellaneous newsletter note notice outline overview page paper part preface primer readme record reference report
    review runbook section source step stdin summary survey table todo transcript tutorial untitled update welcome"""
)
GENERIC = DOCUMENT_WORDS | _words(
    """about advantage aim analysis answer application approach area aspect author basic benefit case cause challenge
    change choice comment configuration consequence contact context cost criticism data date day decision definition
    description design detail development difference disadvantage effect evaluation event example exception experiment
    fact factor feature file finding first following function further future general getting goal history idea impact
    implementation information installation issue item key kind last legacy licence license life
    limitation line link list
    main method methodology motivation name need new next number object objective one option order origin other
    outcome people place plan point prerequisite principle problem procedure process proof purpose question quick
    reading reason related remark requirement resource result rule scope second see setup solution start started status
    structure study subject system task term test text theorem thing third time tip title today topic total
    troubleshooting type usage use value version warning way word work year yesterday"""
)
# Generic as headings, yet subjects in their own right where a source sets out to define them.
DEFINABLE = _words(
    "time life number function data information history work experiment theorem 时间 历史 信息 数据 城市 国家 政府 大学"
)
_GENERIC_CHINESE = re.compile(
    r"第?[一二三四五六七八九十\d]+[章节步部分篇条]*|(?:步骤|阶段|方案|附录|示例|例|图|表|问题|方法)[一二三四五六七八九十\dA-Z]*"
    r"|(?:(?:主要|基本|相关|其他|常见|总体|具体|使用|研究|实验|工作|技术|项目|注意|参考|未来|发展|核心|快速)*"
    r"(?:简介|介绍|概述|概况|概要|摘要|引言|前言|背景|历史|沿革|总结|结论|结语|小结|讨论|结果|方法|目录|文献"
    r"|资料|说明|事项|问题"
    r"|内容|特点|原理|原因|目的|目标|步骤|流程|安装|配置|用法|示例|例子"
    r"|定义|概念|意义|影响|作用|优点|缺点|现状|展望|致谢|附录|情况"
    r"|入门|开始|数据|信息|部分|方面|结构|功能|时间|地点|名称|人们|东西|国家|城市|地区|政府|公司|大学|世界|学校|系统|答案|标题|正文)[与和及]?)+"
)
CHINESE_DOCUMENT = re.compile(
    r"(?:笔记|报告|纪要|记录|日志|手册|指南|简介|介绍|概述|概况|说明|通知|公告|教程|须知|简史|小史|综述|总结|调查|札记)$"
)

CALENDAR = _words(
    """January February March April May June July August September October November December Monday Tuesday
    Wednesday Thursday Friday Saturday Sunday Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec AD BC BCE CE AM PM UTC"""
)
HONORIFICS = _words("Mr Mrs Ms Dr Prof Professor Sir President Senator Judge Coach CEO Captain Lt Gov Governor")
# Capitalised only because they open a sentence.
OPENERS = STOPWORDS | frozenset(
    """unlike like despite besides today later earlier next last first second third finally overall thereafter
    afterwards otherwise nonetheless furthermore two three four five six seven eight nine ten please see note
    ask use run check let due prior given based near inside outside behind beyond towards toward amid early
    late modern former fellow whilst whenever wherever whatever sometimes always never none nothing everyone
    something someone anyone everything here's there's it's that's i'm i've we're don't yes oh""".split()
)
POINTING = re.compile(
    r"(?:[\"“(]?(?:He|She|It|They|His|Her|Its|Their|This|These|That|Those|Such|Both|However|But|And|Also|Thus|Therefore"
    r"|Moreover|Furthermore|Nevertheless|Meanwhile|So|Yet"
    r"|Then|Instead|Here|We|I|You|Our|My|The (?:latter|former|other|same))\b)"
    r"|(?:[^,]{1,40}, (?:he|she|it|they|his|her|its|their|this|these)\b)"
    r"|[“（]?(?:[^，]{1,12}，)?(?:他|她|它|这|那|该|其|此|但|然而|不过|因此|所以|而|另外|随后|后来|于是|我|你|同时|例如)"
)
ADJECTIVE = re.compile(
    r"[A-Z][a-z]+(?:ian|ican|pean|ese|ish|ic|ern)|French|Dutch|German|Greek|Roman|Swiss|Latin|Arab|Soviet|Western"
)


def is_generic(name: str) -> bool:
    """Whether a name is one such as "Introduction", "However", "Step 2" or "步骤一"."""
    if has_cjk(name):
        return len(name) < 2 or _GENERIC_CHINESE.fullmatch(name.replace(" ", "")) is not None
    words = [word for word in fold(name).split() if not re.fullmatch(r"[\d.]+|[ivx]+", word)]
    if len(words) > 1 and len(words[-1]) == 1:
        words.pop()
    return all(word in GENERIC or word in OPENERS or word in CALENDAR for word in words) and not re.fullmatch(
        "[A-Z]{2,}", name
    )
