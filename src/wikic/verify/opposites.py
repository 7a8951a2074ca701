"""Finding a word that has been turned into its opposite."""

import re
from functools import cache
from itertools import permutations

from wikic.language.words import is_cjk, stem, words

# These count only before the same words, since "A is north of B" says that B is south of A.
_RELATIVE = """
before prior earlier 之前 以前 早于 / after later 之后 以后 晚于
above over more 超过 以上 高于 多于 大于 / below under less fewer 以下 低于 少于 小于
from / to
won win 获胜 赢得 战胜 / lost lose 落败 输掉 败给
bought buy purchase import 购买 买入 进口 / sold sell export 出售 卖出 出口
higher larger bigger faster longer older heavier 更高 更大 更快 更长 更多 \
/ lower smaller slower shorter younger lighter 更低 更小 更慢 更短 更少
better 优于 更好 / worse 劣于 更差
north northern 北部 以北 北岸 北侧 / south southern 南部 以南 南岸 南侧
east eastern 东部 以东 东岸 东侧 / west western 西部 以西 西岸 西侧
upstream upper 上游 / downstream lower 下游
inside inner internal 内部 / outside outer external 外部
left 左侧 左岸 / right 右侧 右岸
predecessor precede ancestor parent 前任 祖先 / successor descendant child 继任 后代
open 开通 开放 开启 打开 / close shut 关闭 封闭
began begin start 开始 / end finish 结束
arrive 抵达 到达 / depart 离开
all every always 所有 全部 总是 / some few sometimes 部分 一些 有时
and / or
before / after / in on
by / to
few / many most
red 红色 / blue 蓝色 / green 绿色 / yellow 黄色 / black 黑色 / white 白色
stone / steel / iron / concrete / brick / wood wooden timber
spring 春季 / summer 夏季 / autumn 秋季 / winter 冬季
hourly / daily 每天 / weekly 每周 / monthly 每月 / yearly annual annually 每年
"""
_ABSOLUTE = """
rose rise risen increase grew grow raise expand 增加 上升 增长 提高 上涨 上调 扩大 \
/ fell fall fallen decrease drop decline reduce shrank shrink 减少 下降 降低 下跌 下调 缩小
largest biggest highest longest tallest maximum 最大 最高 最长 最多 \
/ smallest lowest shortest minimum 最小 最低 最短 最少
oldest earliest 最早 最老 / newest youngest latest 最晚 最新
best 最好 最佳 / worst 最差 最坏
majority 多数 / minority 少数
born birth 出生 生于 / died death 去世 逝世 死于 卒于
alive survive 幸存 / dead perish 遇难 身亡
safe harmless 安全 无害 / dangerous hazardous harmful toxic 危险 有害 有毒
allow permit legal lawful 允许 准许 许可 合法 / forbid forbidden forbade prohibit ban 禁止 严禁 非法 违法
accept approve adopt 接受 批准 同意 采纳 / reject refuse veto 拒绝 否决 驳回
support favour favor endorse 支持 赞成 拥护 / oppose 反对 抵制
confirm admit 确认 承认 证实 / deny 否认
succeed success successful 成功 / fail failure 失败
true correct accurate 正确 真实 / false wrong 错误 虚假
guilty convict 有罪 / innocent acquit 无罪
include 包括 包含 / exclude omit 排除
enable 启用 / disable 禁用 停用
add 添加 / remove delete 删除 移除
improve strengthen 改善 加强 增强 / worsen weaken deteriorate 恶化 削弱 减弱
built construct 建成 建造 修建 / demolish destroy 拆除 摧毁
hire 聘用 雇用 / dismiss sack 解雇 开除
praise 赞扬 称赞 / criticise criticize condemn 批评 谴责
love 喜欢 喜爱 / hate 讨厌 厌恶
profit surplus 盈利 盈余 / loss deficit 亏损 赤字
mandatory compulsory must 必须 强制 / optional voluntary may 可选 自愿 可以
will 将会 必将 / may might could 可能 也许
common frequent often usually 常见 经常 通常 / rare seldom 罕见 很少
permanent 永久 / temporary 临时 暂时
public 公立 公有 国有 / private 私立 私有 私营
present 出席 / absent 缺席
positive 阳性 正面 积极 / negative 阴性 负面 消极
same identical similar 相同 相似 / different 不同
cheap 便宜 廉价 / expensive costly 昂贵
easy simple 容易 简单 / difficult complex 困难 复杂
strong 强大 / weak 弱小
rich wealthy 富裕 / poor 贫穷 贫困
good 良好 / bad 糟糕
high tall 很高 较高 / low 很低 较低
large big huge 大型 很大 较大 / small tiny 小型 很小 较小
long 很长 较长 / short 很短 较短
fast quick rapid 迅速 快速 很快 / slow 缓慢 很慢
wide broad 宽阔 / narrow 狭窄
deep 很深 / shallow 很浅
hot warm 炎热 温暖 高温 / cold cool 寒冷 低温
wet humid 潮湿 湿润 / dry arid 干燥 干旱
clean 干净 清洁 / dirty pollute 肮脏 污染
full 满载 / empty 空载
old ancient 古老 古代 / new modern 崭新 现代
early 早期 初期 / late 晚期 末期
male men 男性 男子 / female women 女性 女子
ally friend 盟友 朋友 / enemy 敌人
"""
_DENYING = re.compile(r"(?:un|non|dis|in|im(?=[pm])|il(?=l)|ir(?=r))([a-z]{4,})|([a-z]{3,})less")

Sides = tuple[frozenset[str], frozenset[str]]


@cache
def _pairs(table: str) -> list[Sides]:
    """Every two sides of each line, both ways round."""
    rows = ([frozenset(map(stem, side.split())) for side in line.split(" / ")] for line in table.strip().split("\n"))
    return [pair for sides in rows for pair in permutations(sides, 2)]


@cache
def _chinese() -> re.Pattern[str]:
    return re.compile("|".join(word for word in (_RELATIVE + _ABSOLUTE).split() if is_cjk(word)))


def _places(text: str) -> dict[str, set[str]]:
    """Each word's stem with the few letters that follow it, wherever it stands."""
    found: dict[str, set[str]] = {}
    row = [word.lower() for word in words(text) if word.lower() != "the"]
    for at, word in enumerate(row):
        following = "".join(row[at + 1 : at + 5])
        for match in _chinese().finditer(word) if is_cjk(word) else ():
            found.setdefault(match[0], set()).add((word[match.end() : match.end() + 4] + following)[:4])
        found.setdefault(stem(word), set()).add(following[:4])
    return found


def _denied(text: str) -> dict[str, str]:
    """Words such as "unsafe" and "useless", by the stems of the words that they deny."""
    matches = filter(None, map(_DENYING.fullmatch, words(text.lower())))
    return {stem(match[1] or match[2]): match[0] for match in matches}


def opposite(statement: str, evidence: str) -> str | None:
    """Finds a word that is new in the statement, while its opposite is gone from the evidence."""
    ours, theirs = _places(statement), _places(evidence)
    new, gone = ours.keys() - theirs.keys(), theirs.keys() - ours.keys()
    for table in (_ABSOLUTE, _RELATIVE):
        for one, other in _pairs(table):
            if not one & new or one & gone or other & new:
                continue
            for said, given in ((a, b) for a in sorted(one & new) for b in sorted(other & gone)):
                if (table is _ABSOLUTE and not other & ours.keys()) or ours[said] & theirs[given]:
                    return f'it says "{said}" for "{given}"'
    for text, changed, plain in ((statement, new, gone), (evidence, gone, new)):
        for root, word in _denied(text).items():
            if stem(word) in changed and root in plain:
                return f'one says "{word}" and the other its opposite'
    return None
