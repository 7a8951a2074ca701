"""Finding names and definitions in Chinese sentences."""

import re
from collections.abc import Iterator, Sequence

from wikic.language.names import has_cjk, is_abbreviation
from wikic.language.proper import is_proper
from wikic.language.words import tagged
from wikic.markdown.inline import CJK
from wikic.markdown.spans import mask
from wikic.stages.compile.builtin import lexicon
from wikic.stages.compile.builtin.english import Definition, Mention

_DEFINITION = re.compile(
    rf"(?:在[^，]{{2,12}}中，|所谓)?[“《]?(?P<name>[{CJK}A-Za-z][{CJK}A-Za-z\d·+#. -]{{0,23}}?)[”》]?"
    r"(?P<aside>(?:[（(][^（）()]{0,300}[)）])?(?:(?:，[^，。是]{0,8})?(?:又名|又称|也称|亦称|简称|俗称|称为|全称)[^，。]{1,40})*)，?"
    r"(?:(?P<sure>是指|指的是|是一[种个类座条家名位项门款部艘片所台套]|为一[种个类座条家])|是|为(?=位于))(?P<rest>[^，。；]{2,80})"
)
_ALIAS = re.compile(
    rf"(?:又名|又称|也称|亦称|简称|俗称|全称)(?:为|作)?“?([{CJK}A-Za-z\d·]{{2,12}}?)”?(?=[，、）)或]|$)"
)
_FOREIGN = re.compile(rf"[{CJK}]{{1,8}}(?:[·•][{CJK}A-Z]{{1,8}})+")
_NOUN_TAGS = ("n", "vn", "an", "j", "l", "b", "eng", "s")
_NEVER_IN_A_NAME = ("r", "u", "p", "c", "d", "y", "e", "t")
_PREDICATE = re.compile(r"[（(]|是|为|位于|建于|始建|成立|于|在|有|共|的|高|长|全长|每|由|将|已|曾")


def is_noun_phrase(name: str) -> bool:
    """Whether some Chinese could be the name of a thing, as opposed to a clause."""
    words = [(word, tag) for word, tag in tagged(name) if word.strip()]
    if not words or re.search(r"[，。？！：的了]|^[一两几每某各另]", name):
        return False
    loose = any(tag.startswith(_NEVER_IN_A_NAME) and (len(word) > 1 or tag[0] in "ru") for word, tag in words)
    opens = words[0][1] in ("p", "c", "d", "f") and words[0][0] in "在从对以而但和与也都就并当由于因"
    return not loose and not opens and (words[-1][1].startswith(_NOUN_TAGS) or name.endswith(lexicon.NAME_ENDINGS))


def is_clause(name: str) -> bool:
    """Whether some Chinese plainly says something, such as 夏季开放, and so names nothing."""
    tags = [tag for _, tag in tagged(name)]
    return len(tags) > 1 and ((tags[-1] == "v" and tags[0] in ("t", "d")) or (tags.count("v") > 1 and len(tags) > 3))


def _ends_a_name(following: list[tuple[str, str]]) -> bool:
    """Whether the next word belongs to the name, as 派 does in 胡格诺派 but not where it sends somebody."""
    word = following[0][0] if following else ""
    return word in ("族", "郡") or (word == "派" and not following[-1][1].startswith(("n", "r", "m")))


def _names(text: str) -> Iterator[tuple[str, int]]:
    """Each name with the offset of its end: a proper noun, with the nouns after it up to one such as 大学."""
    words, ends, position = tagged(text), [], 0
    for word, _ in words:
        position += len(word)
        ends.append(position)
    index = 0
    while index < len(words):
        word, tag = words[index]
        if words[index + 1 : index + 2] in ([("·", "x")], [("•", "x")]) and has_cjk(word):
            first, last = index, index
            while first and words[first - 1][1].startswith(("nr", "ns")) and len(word) < 3:
                first -= 1
            while last + 2 < len(words) and words[last + 1][0] in "·•":
                last += 2
            name = re.sub("[以在和与的是于对为说]$", "", "".join(w for w, _ in words[first : last + 1]))
            if _FOREIGN.fullmatch(name) and words[last][1].startswith("n") and len(words[last][0]) > 1:
                yield name, ends[last]
            index = last + 1
        elif is_proper(word, tag):
            last = index
            for stop in range(index + 1, min(index + 5, len(words))):
                if words[stop][0].endswith(lexicon.NAME_ENDINGS) and not words[stop][1].startswith(("v", "r", "m")):
                    last = stop
                elif not words[stop][1].startswith(("n", "j", "b", "vn")) or last > index:
                    break
            last += _ends_a_name(words[last + 1 : last + 3])
            follows = words[last + 1] if last + 1 < len(words) else ("", "x")
            # A short word alone is often no name, or a piece of one that the segmenter cut.
            whole = not follows[1].startswith(("n", "k")) and not (index and words[index - 1][1].startswith("nr"))
            if last > index or (whole and (tag in ("ns", "nt") or (len(word) > 2 and tag != "nz"))):
                yield "".join(w for w, _ in words[index : last + 1]), ends[last]
            index = last + 1
        else:
            index += 1


def _opening_name(text: str) -> str:
    """A name that the segmenter does not know, such as 青岚水库, known by its place and its ending."""
    opening = re.match(rf"([{CJK}]{{3,10}}?)(?:{_PREDICATE.pattern})", text)
    name = opening[1] if opening else ""
    unknown = (
        name and len(tagged(name)) > 1 and tagged(name)[0][1] not in ("n", "a", "v", "m", "vn", "b", "f", "s", "l")
    )
    return name if unknown and name.endswith(lexicon.NAME_ENDINGS) and is_noun_phrase(name) else ""


def find_mentions(sentences: Sequence[str]) -> Iterator[Mention]:
    for at, sentence in enumerate(sentences):
        if not has_cjk(sentence):
            continue
        text = mask(sentence)
        opening = _opening_name(text)
        names = [(opening, len(opening))] if opening else []
        names += [(name, end) for name, end in _names(text) if end > len(opening)]
        names += [(title[1], title.end()) for title in re.finditer("《([^《》]{2,30})》", text)]
        for name, end in names:
            if not lexicon.is_generic(name):
                short = re.match(r" ?[（(]([A-Za-z]{2,10})[)）]", text[end : end + 14])
                opens = re.fullmatch(r"(?:[^，]{1,14}，)?[“《]?", text[: end - len(name) - text.endswith("》", 0, end)])
                following = tagged(text[end : end + 8])[:1]
                acts = bool(following) and following[0][1][0] in "vdp" and following[0][0] not in "和与及"
                leads = opens is not None and (acts or (_PREDICATE.match(text, end) is not None and text[end] != "的"))
                yield Mention(name, at, leads, short[1] if short and is_abbreviation(short[1], name) else "")


def find_definition(sentence: str) -> Definition | None:
    """What a sentence such as "慢滤池是一种……的设施" defines."""
    match = _DEFINITION.match(sentence)
    if not match:
        return None
    name = match["name"].strip()
    aliases = _ALIAS.findall(match["aside"])
    if short := re.match(r"[（(]([A-Za-z][A-Za-z -]{1,40})[)）]", match["aside"]):
        aliases.append(short[1])
    if lexicon.is_generic(name) or (has_cjk(name) and (len(name) > 14 or not is_noun_phrase(name))):
        return None
    named = name.endswith(lexicon.NAME_ENDINGS) and len(name) > 2 and "的" in match["rest"]
    if not (match["sure"] or match["aside"] or named):
        return None
    return Definition(name, tagged(match["rest"].rpartition("的")[2] or match["rest"])[-1][0], tuple(aliases))
