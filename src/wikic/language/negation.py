"""Whether two statements agree in what they deny."""

import re
from itertools import islice

from wikic.language import vocabulary
from wikic.language.words import CHINESE_STOP_CHARACTERS, STOPWORDS, content, is_cjk, stem, words

_NEGATION = re.compile(f"(?i:{vocabulary.pattern('NEGATION')})")
_RULED_OUT = re.compile(
    r"(?i:\b(?:(?:fail(?:s|ed|ing|ure)?|refus(?:e[ds]?|ing|al)|declined|unable|unwilling|forbidden|ceased|yet"
    r"|impossible|neglected|forgot) to|den(?:y|ies|ied)(?: that)?|(?:banned|barred|prohibited|prevented) from"
    r"|lack(?:s|ed)|unlikely (?:to|that)|rarely|seldom|hardly"
    r"|(?:almost|nearly)(?= (?:died|sank|lost|won|\w+[^e]ed)\b))\b)"
    r"|险些|差点|很少|禁止|严禁|拒绝|难以|缺乏|停止"
)
_CLAUSE_END = re.compile(r"[,;.，；。]|\b(?:and|but|while|which|that)\b")
_DENIAL = re.compile(f"{_NEGATION.pattern}|{_RULED_OUT.pattern}")
_IMPLIED = re.compile(
    r"(?i)\b(?:fail|lack|refus|den[yi]|absen|reject|prevent|avoid|exclud|ceas|stop|ban|prohibit|forbid|declin)\w*"
    r"|\b(?:un(?!der|i[tvoqf]|til)|non-?|im(?=poss)|in(?=ab|suff|eff|val|corr|comp|dep|act)|il(?=leg)|dis(?=agr|all|app))\w{3,}"
    r"|\w{3,}less\b|\b(?:rather than|instead|except|only|free of|rarely|yet to|differ\w*|few)\b"
    r"|缺[乏少]|拒绝|失败|禁|难以|停止|避免|只有|仅"
)


def scope(text: str, start: int) -> list[str]:
    """The first few words that are governed by a word which ends at `start`."""
    governed: list[str] = []
    for word in words(re.split(r"[,;.，；。]", text[start : start + 80])[0]):
        if is_cjk(word):
            governed += [character for character in word if character not in CHINESE_STOP_CHARACTERS]
        elif word.lower() not in STOPWORDS and word != "longer":
            governed.append(stem(word))
    return governed[:3]


def _denials(text: str) -> list[list[str]]:
    return [scope(text, match.end()) for match in _DENIAL.finditer(text)]


def is_negated(text: str) -> bool:
    return _NEGATION.search(text) is not None


def without_negation(text: str) -> str:
    return _NEGATION.sub(" ", text)


def _implies_more(text: str, other: str) -> bool:
    """Whether a text has a word such as "failed" or "unable" that the other lacks."""
    return bool({w.lower() for w in _IMPLIED.findall(text)} - {w.lower() for w in _IMPLIED.findall(other)})


def _flat(text: str) -> list[str]:
    return [piece for word in words(text.lower()) for piece in (word if is_cjk(word) else [word])]


def _lifted(negated: str, other: str) -> bool:
    """Whether the words on both sides of a negation stand side by side in the other text, and only there."""
    own, theirs = (f" {' '.join(_flat(text))} " for text in (negated, other))
    for match in islice(_DENIAL.finditer(negated), 50):
        before, after = _flat(negated[: match.start()][-40:]), _flat(negated[match.end() :][:60])
        reach = 3 if after and is_cjk(after[0]) else 2
        joined = f" {' '.join(before[-reach:] + after[:reach])} "
        if before and after and joined in theirs and joined not in own:
            return True
    return False


def _unmatched(ours: list[list[str]], theirs: list[list[str]]) -> list[list[str]]:
    left = list(theirs)
    lone = []
    for denied in ours:
        partner = next((other for other in left if set(denied) & set(other) or denied == other), None)
        if partner is None:
            lone.append(denied)
        else:
            left.remove(partner)
    return lone


def polarity_fault(statement: str, evidence: str) -> str | None:
    """Why the statement's sense is not that of its evidence, if it is not."""
    if _lifted(statement, evidence):
        return "it adds a negation"
    if _lifted(evidence, statement):
        return "it drops a negation"
    stated, given = _denials(statement), _denials(evidence)
    added, dropped = _unmatched(stated, given), _unmatched(given, stated)
    have, said = content(evidence), content(statement)
    # A negation of other words than the evidence has may be the same negation reworded, or an idiom.
    clauses = [content(clause) for clause in _CLAUSE_END.split(evidence) if is_negated(clause)]
    moved = all(set(d[:2]) <= have and not any(set(d[:2]) <= clause for clause in clauses) for d in added)
    reworded = bool(added and dropped) and not moved
    for denied in () if reworded else added:
        idiom = denied and not have.intersection(denied)
        implied = _implies_more(evidence, statement) and not set(denied[:1]) <= have
        repeated = any(set(denied) & set(other) for other in given) and len(statement) > len(evidence) + 4
        if not (idiom or implied or repeated):
            return "it adds a negation"
    for denied in dropped:
        asserted = set(denied[:2]) <= said
        if asserted and (denied or have <= said) and not reworded and not _implies_more(statement, evidence):
            return "it drops a negation"
    return None
