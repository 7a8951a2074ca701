"""The site's own words, in English and Chinese. In English, `one|many` gives both numbers."""
# ruff: noqa: E501 - a phrase and its translation read best on one line

from wikic.language import labels

_CHINESE = {
    "Skip to the content": "跳到正文",
    "Pages": "页面",
    "Sources": "来源",
    "Graph": "图谱",
    "Health": "体检",
    "Search": "搜索",
    "Light or dark": "切换明暗",
    "Nothing matches.": "没有匹配的内容。",
    "All results": "全部结果",
    "Type in the box above to search titles and text.": "在上方输入关键词，搜索标题和正文。",
    "Tags": "标签",
    "Tag": "标签",
    "Other files": "其他文件",
    "{n} page|{n} pages": "{n} 个页面",
    "{n} source|{n} sources": "{n} 个来源",
    "{n} link|{n} links": "{n} 条链接",
    "{n} claim|{n} claims": "{n} 条论断",
    "{n} more": "还有 {n} 项",
    "All {n} pages": "全部 {n} 个页面",
    "There are no pages yet. Add a source with": "还没有页面。添加来源请运行",
    "There are no sources yet.": "还没有来源。",
    "There is no such page.": "没有这个页面。",
    "It may have been renamed or removed. Try the search box.": "它可能已被改名或删除，请试试搜索。",
    "Also called": "又称",
    "Updated {date}": "更新于 {date}",
    "Holds until {date}": "有效期至 {date}",
    "Published {date}": "发表于 {date}",
    "Ingested {date}": "收录于 {date}",
    "High confidence": "可信度高",
    "Medium confidence": "可信度中",
    "Low confidence": "可信度低",
    "Sources disagree": "来源有分歧",
    "Archived": "已归档",
    "On this page": "本页目录",
    "Nearby": "相邻页面",
    "Show in the whole graph": "在完整图谱中查看",
    "Linked from": "反向链接",
    "References": "引用",
    "Citation": "引用",
    "line {first}": "第 {first} 行",
    "lines {first}–{last}": "第 {first}–{last} 行",
    "p. {page}, {lines}": "第 {page} 页，{lines}",
    "Text like this": "这样的文字",
    "was written by a person, and is not checked against a source.": "由人撰写，未与来源核对。",
    "wikic did not compile this page, so it has not checked the text against sources.": "本页不是 wikic 编译的，内容未与来源核对。",
    "A saved answer. It is derived from other pages, and never counts as evidence.": "这是保存的回答，由其他页面得出，不作为证据。",
    "Something that wikic was asked to remember. No source backs it.": "这是请 wikic 记住的内容，没有来源佐证。",
    "Written by a person, and not checked.": "由人撰写，未经核对。",
    "Written by an agent, and not checked.": "由智能体撰写，未经核对。",
    "was written by an agent or a person, and is not checked against a source.": "由智能体或人撰写，未与来源核对。",
    "An agent wrote on this page. The text is not checked against sources.": "本页有智能体撰写的内容，未与来源核对。",
    "It replaces: {text}": "原句：{text}",
    "Checked against its source.": "已与来源核对。",
    "A translation. Its numbers and names are checked against its source.": "译文。其中的数字和名称已与来源核对。",
    "The source has changed since this was checked.": "核对之后，来源已被改动。",
    "The page cites this source. wikic has no record of checking it.": "页面引用了此来源，但 wikic 没有核对记录。",
    "This sentence was added or edited, so it is not checked against these lines.": "此句是后来添加或修改的，未与这些行核对。",
    "Remote image": "远程图片",
    "Missing image": "图片缺失",
    "Source": "来源",
    "Earlier version": "旧版本",
    "This is not the current version of its source.": "这不是该来源的当前版本。",
    "Open the current one": "打开当前版本",
    "Original": "原件",
    "Published": "发表",
    "Covered": "覆盖率",
    "Pages that it fed": "用到它的页面",
    "It has fed no page.": "还没有页面用到它。",
    "Coverage": "覆盖情况",
    "Claims cite {cited} of its {n} sentences.": "全文 {n} 句，论断引用了 {cited} 句。",
    "On a page": "已写入页面",
    "Claimed, but on no page": "已有论断，尚未写入页面",
    "No claim covers it": "没有论断覆盖",
    "Go to the next gap": "跳到下一处未覆盖",
    "Every sentence is covered.": "每一句都已覆盖。",
    "wikic holds no claims from this file.": "wikic 没有保存此文件的论断。",
    "This file has changed since it was compiled, so cited lines may have moved.": "此文件在编译后被改动过，引用的行可能已移位。",
    "This site holds only the passages that its pages quote.": "本站只收录页面引用到的片段。",
    "Find a page": "查找页面",
    "Zoom in": "放大",
    "Zoom out": "缩小",
    "Fit": "全图",
    "Drag to move and scroll to zoom, or use the arrow keys, + and −.": "拖动平移，滚动缩放，也可以用方向键和 +、−。",
    "Contradictions": "矛盾",
    "Open questions": "待解问题",
    "Stale": "过时",
    "Lint findings": "检查结果",
    "Pending reviews": "待审改动",
    "Recent activity": "最近活动",
    "These pages are marked as contested, and do not name the other side.": "以下页面标记为有争议，但没有指明另一方。",
    "No sources disagree.": "来源之间没有分歧。",
    "No page lists an open question.": "没有页面列出待解问题。",
    "Nothing is out of date.": "没有过时的内容。",
    "No page has low confidence.": "没有可信度低的页面。",
    "Lint found nothing else.": "检查没有发现其他问题。",
    "Nothing is waiting for review.": "没有等待审核的改动。",
    "The log has no entries yet.": "日志里还没有记录。",
    "All is well.": "一切正常。",
    "The whole log": "完整日志",
    "Run wikic lint for the rest.": "其余结果请运行 wikic lint 查看。",
    "error": "错误",
    "warning": "警告",
    "info": "提示",
}


class Words:
    """Called with English words, it gives them in the site's language."""

    def __init__(self, language: str) -> None:
        self.language = "zh" if language == "zh" else "en"

    def __call__(self, words: str, **values: object) -> str:
        forms = (_CHINESE[words] if self.language == "zh" else words).split("|")
        shown = {key: f"{value:,}" if key == "n" else value for key, value in values.items()}
        return forms[0 if values.get("n") == 1 else -1].format(**shown)

    def folder(self, name: str) -> str:
        return labels.label(name.capitalize(), self.language) if name else self("Pages")

    def lines(self, lines: tuple[int, int] | None, page: int = 0) -> str:
        if lines is None:
            return ""
        first, last = lines
        place = self("line {first}" if first == last else "lines {first}–{last}", first=first, last=last)
        return self("p. {page}, {lines}", page=page, lines=place) if page else place
