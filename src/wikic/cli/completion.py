"""Shell completion of values. Click completes commands and options itself."""

import click
from click.shell_completion import CompletionItem

from wikic.data import layout


def files(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def folders(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="dir")]


def pages(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Pages by their file names, which need no quotes. Those of sources are offered only if no other fits."""
    from wikic.storage import disk

    paths = (path for path, _ in disk.walk(disk.find_wiki(context.meta.get("wikic.wiki"))))
    fitting = [p for p in paths if layout.is_page(p) and layout.stem(p).casefold().startswith(typed.casefold())]
    subjects = [path for path in fitting if not path.startswith(layout.SOURCE_PAGES)]
    return sorted(set(map(layout.stem, subjects or fitting)))


def templates(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from wikic.pipeline.starters import template_names

    return [name for name in template_names() if name.startswith(typed)]
