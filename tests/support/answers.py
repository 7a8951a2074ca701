"""The mock's replies to an answer request."""

import re

from support.cases import passages


def given(asked):
    """The numbered passages of an answer request."""
    return passages(asked.data.partition("Passages:\n")[2])


def reply(answer="", **more):
    return {"search": [], "read": [], "answer": answer, "conclusion": "", "missing": "", **more}


def cited(asked, markdown):
    """Markdown in which each `{words}` has become the numbers of the passages that have those words."""

    def numbers(key):
        return "{" + (",".join(str(p.number) for p in given(asked) if key[1] in p.text) or "999") + "}"

    return re.sub(r"\{([^{}]+)\}", numbers, markdown)


def says(answer="", conclusion="", **more):
    """A handler that gives the same reply each time. It cites as `cited` does."""
    return lambda asked: reply(cited(asked, answer), conclusion=cited(asked, conclusion), **more)


def quotes(keep=lambda passage: passage.number == 1):
    """A handler that places some passages word for word."""
    return lambda asked: reply("\n\n".join(f"{{{{{p.number}}}}}" for p in given(asked) if keep(p)))
