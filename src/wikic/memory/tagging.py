"""An agent's proposal for the tag taxonomy. SCHEMA.md is a person's, so the change always waits for review."""

from collections.abc import Mapping
from pathlib import Path

from wikic.data import layout
from wikic.data.schema import parse_schema
from wikic.data.taxonomy import with_tags
from wikic.errors import UsageError
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.markdown.inline import escape, one_line, shorten
from wikic.memory.remembering import refuse_secrets
from wikic.pipeline.driver import Mode, run
from wikic.pipeline.plan import Operation, Start
from wikic.results import Report
from wikic.stages.base import Inputs
from wikic.workspace.overlay import Workspace


def propose_tags(root: Path, tags: Mapping[str, str], options: Options) -> Report:
    """A schema with no taxonomy allows every tag, and is left so."""
    wanted = {
        tag.strip().lstrip("#"): escape(shorten(one_line(about).replace("`", ""), 200)) for tag, about in tags.items()
    }
    if not wanted:
        raise UsageError("There is no tag to propose. Give at least one.")
    refuse_secrets("\n".join([*tags, *tags.values()]))

    def begin(workspace: Workspace, _: Inputs) -> Start:
        new = {tag: about for tag, about in wanted.items() if not workspace.schema.allowed_tags([tag])}
        if not (new and workspace.schema.tags):
            return Start()
        head, body = frontmatter.split(workspace.read(layout.SCHEMA) or "")
        text = head + with_tags(body, new)
        taxonomy = parse_schema(text).tags
        if unfit := [tag for tag in new if tag not in taxonomy or len(tag.split()) != 1 or len(tag) > 60]:
            raise UsageError(f"{shorten(unfit[0], 80)!r} cannot be a tag. Give one word, or words joined by hyphens.")
        return Start({layout.SCHEMA: text}, ", ".join(new))

    return run(root, Operation("tags", begin, build=False), options.without_model(), Mode(review=True))
