"""The fixed words on pages, in English and Chinese."""

RELATED = "Related pages"
BACKLINKS = "Backlinks"
DETAILS = "Further details"
DISPUTED = "Where sources disagree"
CHANGES = "Changes over time"
PARTS = "More on this subject"

_CHINESE = {
    RELATED: "相关页面",
    BACKLINKS: "反向链接",
    DETAILS: "更多细节",
    DISPUTED: "来源分歧",
    CHANGES: "历年变化",
    PARTS: "更多内容",
    "From the sources": "来源摘录",
    "Side by side": "逐项对比",
    "Source": "来源",
    "Part of": "本页属于",
    "published": "发表于",
    "ingested": "收录于",
    "Quoted word for word from the sources, with no model.": "本页内容逐字摘自来源，未经模型改写。",
    "Index": "索引",
    "Total pages": "页面总数",
    "Entities": "实体",
    "Concepts": "概念",
    "Comparisons": "对比",
    "Queries": "问答",
    "Memory": "记忆",
    "Overview": "概述",
    "History": "历史",
    "Features": "特点",
    "How it works": "原理",
    "Uses": "用途",
    "Limits": "局限",
    "Similarities": "相同点",
    "Differences": "不同点",
}
_ENGLISH = {chinese: english for english, chinese in _CHINESE.items()}


def label(words: str, language: str) -> str:
    """The words in a page's language, if we have them in it."""
    return _CHINESE.get(words, words) if language == "zh" else _ENGLISH.get(words, words)


def spellings(*labels: str) -> frozenset[str]:
    return frozenset(label(words, language) for words in labels for language in ("en", "zh"))


LINK_SECTIONS = spellings(RELATED, BACKLINKS, PARTS)
