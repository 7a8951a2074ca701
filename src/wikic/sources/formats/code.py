"""Program text and notebooks. Fenced, a comment is not taken for a heading."""

import json
import re

from wikic.errors import SourceError
from wikic.markdown.inline import without_terminal_codes
from wikic.sources import markup
from wikic.sources.formats.pictures import Pictures, decoded
from wikic.sources.text import Origin, Text

_LANGUAGES = {
    **{f".{name}": name for name in "c cpp css go java json jsonl lua r scala sh sql swift toml xml yaml".split()},
    ".py": "python", ".js": "javascript", ".jsx": "jsx", ".ts": "typescript", ".tsx": "tsx", ".rs": "rust",
    ".rb": "ruby", ".h": "c", ".hpp": "cpp", ".cc": "cpp", ".cs": "csharp", ".kt": "kotlin", ".yml": "yaml",
    ".ini": "ini", ".cfg": "ini", ".php": "php", ".pl": "perl", ".ps1": "powershell",
}  # fmt: skip


def language_of(origin: Origin) -> str:
    return _LANGUAGES.get(origin.suffix, "json" if origin.media_type == "application/json" else "")


def _unescaped(escapes: re.Match[str]) -> str:
    """The letters that JSON's \\u escapes stand for, so that they can be searched."""
    letters = json.loads(f'"{escapes[0]}"')
    return str(letters) if escapes[1] and letters.isprintable() else escapes[0]


def read(text: str, language: str) -> Text:
    if language in ("json", "jsonl"):
        text = re.sub(r"\\\\|((?:\\u(?!00[0-7])[0-9a-fA-F]{4})+)", _unescaped, text)
    return Text(markup.fenced(text, language) if text.strip() else "", kind="notes")


def read_notebook(text: str, pictures: Pictures) -> Text:
    """The cells of a Jupyter notebook, and what they printed."""
    blocks = []
    try:
        notebook = json.loads(text)
        language = re.sub(r"\W", "", notebook.get("metadata", {}).get("language_info", {}).get("name", ""))
        for cell in notebook["cells"]:
            if source := "".join(cell["source"]).strip():
                blocks.append(source if cell["cell_type"] == "markdown" else markup.fenced(source, language))
            for output in cell.get("outputs", ()):
                if drawn := output.get("data", {}).get("image/png"):
                    blocks.append(pictures.figure("", decoded("".join(drawn))))
                elif printed := "".join(output.get("text") or output.get("data", {}).get("text/plain", "")).strip():
                    blocks.append(markup.fenced(without_terminal_codes(printed), "text"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise SourceError("It is not a notebook of format 4. Open it in Jupyter and save it again.") from None
    body = pictures.relocate("\n\n".join(filter(None, blocks)).encode(errors="replace").decode())
    heading = re.match(r"# +(.+)", body)
    return Text(body, heading[1] if heading else "", "notes", assets=pictures.assets)
