"""Whether two statements agree in what they deny, and in which way they point."""

import re

from wikic.markdown.words import CHINESE_STOP_CHARACTERS, STOPWORDS, content, is_cjk, stem, words

_NEGATION = re.compile(
    r"(?i:\b(?:not(?! (?:only|just|merely)\b)|no(?![.-])|never|none|neither|nor|without"
    r"|cannot|nobody|nothing|nowhere)\b"
    r"|n['’]t\b)"
    r"|(?<![差得])不(?![仅僅但过過同少久断斷管论論列得止光]|只是)|不得(?!不)|(?<![淹沉埋出吞])[没沒](?![收落])|未(?![来來])"
    r"|[无無](?![论論线線数數疑锡])|(?<![南北东西中除是亚])非(?![常洲裔凡])|(?<![是能与])否[认定决]|勿"
)
_IMPLIED = re.compile(
    r"(?i)\b(?:fail|lack|refus|den[yi]|absen|reject|prevent|avoid|exclud|ceas|stop|ban|prohibit|forbid|declin)\w*"
    r"|\b(?:un(?!der|i[tvoqf]|til)|non-?|im(?=poss)|in(?=ab|suff|eff|val|corr|comp|dep|act)|il(?=leg)|dis(?=agr|all|app))\w{3,}"
    r"|\w{3,}less\b|\b(?:rather than|instead|except|only|free of|rarely|yet to|differ\w*|few)\b"
    r"|缺[乏少]|拒绝|失败|禁止|难以|停止|避免|只有|仅"
)
_OPPOSITES = [
    tuple(re.compile(rf"(?i)(?<![a-z])(?:{side})(?![a-z])") for side in pair.split(" / "))
    for pair in (
        "before|prior to|之前|以前 / after|之后|以后",
        "more than|at least|above|超过|至少|以上|高于 / less than|fewer than|at most|below|少于|至多|以下|低于",
        "ros?e|rises?|risen|increas[a-z]+|grew|增加|上升|增长 / fell|falls?|fallen|decreas[a-z]+|dropped|减少|下降",
        "won|wins?|获胜 / lost|loses?|落败",
        "largest|biggest|highest|最大|最高 / smallest|lowest|最小|最低",
        "higher|larger|faster|更高|更大|更快 / lower|smaller|slower|更低|更小|更慢",
        "north[a-z]*|北部 / south[a-z]*|南部",
        "east[a-z]*|东部 / west[a-z]*|西部",
        "opened|开通 / closed|关闭",
        "born|出生 / died|去世|逝世",
    )
]


def _denials(text: str) -> list[list[str]]:
    """For each negation, the first few words that it governs."""
    scopes = []
    for match in _NEGATION.finditer(text):
        clause = re.split(r"[,;.，；。]", text[match.end() : match.end() + 80])[0]
        scope: list[str] = []
        for word in words(clause):
            if is_cjk(word):
                scope += [character for character in word if character not in CHINESE_STOP_CHARACTERS]
            elif word.lower() not in STOPWORDS and word != "longer":
                scope.append(stem(word))
        scopes.append(scope[:3])
    return scopes


def is_negated(text: str) -> bool:
    return _NEGATION.search(text) is not None


def without_negation(text: str) -> str:
    return _NEGATION.sub(" ", text)


def _implies_more(text: str, other: str) -> bool:
    """Whether a text has a word such as "failed" or "unable" that the other lacks."""
    return bool({w.lower() for w in _IMPLIED.findall(text)} - {w.lower() for w in _IMPLIED.findall(other)})


def _unmatched(ours: list[list[str]], theirs: list[list[str]]) -> list[list[str]]:
    left = list(theirs)
    lone = []
    for scope in ours:
        partner = next((other for other in left if set(scope) & set(other) or scope == other), None)
        if partner is None:
            lone.append(scope)
        else:
            left.remove(partner)
    return lone


def polarity_fault(statement: str, evidence: str) -> str | None:
    """Why the statement's sense is not that of its evidence, if it is not."""
    stated, given = _denials(statement), _denials(evidence)
    added, dropped = _unmatched(stated, given), _unmatched(given, stated)
    have, said = content(evidence), content(statement)
    # A negation of other words than the evidence has may be the same negation reworded, or an idiom.
    reworded = bool(added and dropped) and not all(set(scope[:2]) <= have for scope in added)
    for scope in () if reworded else added:
        idiom = scope and not have.intersection(scope)
        implied = _implies_more(evidence, statement) and not set(scope[:1]) <= have
        repeated = any(set(scope) & set(other) for other in given) and len(statement) > len(evidence) + 4
        if not (idiom or implied or repeated):
            return "it adds a negation"
    for scope in dropped:
        asserted = set(scope[:2]) <= said
        if asserted and (scope or have <= said) and not reworded and not _implies_more(statement, evidence):
            return "it drops a negation"
    for pair in _OPPOSITES:
        for one, other in (pair, pair[::-1]):
            turned = (word := one.search(statement)) and not one.search(evidence) and not other.search(statement)
            if word and turned and (opposite := other.search(evidence)) and _same_place(word, opposite):
                return f'it says "{word[0]}" for "{opposite[0]}"'
    return None


def _same_place(first: re.Match[str], second: re.Match[str]) -> bool:
    """Whether two words are followed by the same thing, as opposed to standing in a clause turned round."""
    one, other = (re.sub(r"\W", "", m.string[m.end() :].lower().replace("the ", ""))[:4] for m in (first, second))
    return one == other
