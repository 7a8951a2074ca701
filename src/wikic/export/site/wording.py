"""The site's own words, in the wiki's language. In English, `one|many` gives both numbers."""

from wikic.language import labels


class Words:
    """Called with English words, it gives them in the site's language."""

    def __init__(self, language: str) -> None:
        self.language = language if labels.has_messages(language) else "en"

    def __call__(self, words: str, **values: object) -> str:
        forms = labels.message(words, self.language).split("|")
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
