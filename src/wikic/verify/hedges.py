"""Finding a statement that asserts what its evidence only supposes, plans, or reports as false."""

import re

from wikic.language.negation import scope
from wikic.language.words import content

_REPORTED = (
    r"claim|alleg|report|rumou?r|suppos|sa(?:id|ys?)\b|believ|belief|thought|think|held|hold|argu|suggest|according"
    r"|consider|regard|estimat|legend|称|说|据|认为|相传"
)
# What a statement must not drop, the words that hedge what follows them, and the words that may stand in for those.
_HEDGES = [
    (what, re.compile(hedge), re.compile(rf"{hedge}|(?i:(?<![a-z])(?:{kept}))"))
    for what, hedge, kept in (
        (
            "false",
            r"(?i:\b(?:(?:falsely|wrongly|mistakenly|incorrectly|erroneously) \w+"
            r"|(?:myth|misconception|hoax|false \w+|untrue|false) that|pretend\w*)\b)"
            r"|谎称|误[称传]|误[以认]为|错误地..|假装|谣传",
            "false|wrong|mistak|incorrect|erron|myth|misconce|hoax|untrue|lie[ds]|误|谎|谣|假",
        ),
        (
            "uncertain",
            r"\b(?:may|might)\b|(?i:\b(?:perhaps|maybe|possibly|probably|(?<!more )(?<!less )likely to)\b)"
            r"|(?<![不尽])可能(?!性)|也许|或许|疑似",
            rf"can\b|could|possib|probab|likel|potential|seem|appear|sometimes|allow|permit|option|able|可|或|能|有时"
            f"|{_REPORTED}",
        ),
        (
            "hearsay",
            r"(?i:\b(?:allegedly|reportedly|supposedly|purportedly|(?:rumou?red|alleged|said|thought|believed) to"
            r"|(?:claim|allege)(?:s|e?d)? that)\b)|据[称说传]|相传|声称",
            rf"may\b|might|perhaps|possib|probab|stat(?:e[ds]|ing)|可能|表示|{_REPORTED}",
        ),
        (
            "intended",
            r"(?i:\b(?:plan(?:s|ned)?|intend(?:s|ed)?|hope[ds]?|expected|tried|attempted|threatened|promised)"
            r" to (?!(?<=ded to )be\b))"
            r"|打算|试图|企图|预计|有望|计划(?=[于在])",
            r"will|would|plan|inten|hop|expect|propos|aim|seek|sought|want|tr[yi]|attempt|effort|meant|due|schedul"
            r"|threat|promis|pledg|将|拟|计划|希望|尝试|想|欲",
        ),
        (
            "a condition",
            r"(?i:(?<!even )(?<!as )\b(?:if|unless)\b)|如果|假如|倘若|除非",
            r"when|where|provid|should|would|once|until|as long|case|condition|only|except|otherwise|requir|must|need"
            r"|caus|lead|result|致|因|若|如|时|则|就|便|只|一旦|须",
        ),
    )
]


def _governs(hedge: re.Pattern[str], text: str, other: str) -> str | None:
    """A hedge of a text whose words the other has too, unless the text also has them with no hedge."""
    said = {word[:4] for word in content(other)}  # Enough to match "build" with "built".
    for match in hedge.finditer(text):
        governed = {word[:4] for word in scope(text, match.end()) if not word[0].isdigit()}
        elsewhere = {word[:4] for word in content(text[: match.start()])}
        if len(governed & said) >= min(2, len(governed)) and not governed & said <= elsewhere:
            return match[0]
    return None


def overstated(statement: str, evidence: str) -> str | None:
    for what, hedge, kept in _HEDGES:
        if (word := _governs(hedge, evidence, statement)) and not kept.search(statement):
            return f'it drops "{word}", by which the evidence gives this as {what}'
    return None
