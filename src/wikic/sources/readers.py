"""Bytes to Markdown, by what the bytes are."""

import io
import re
import warnings

from wikic.errors import SourceError
from wikic.markdown import frontmatter
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text


def _markdown(data: bytes) -> Text:
    try:
        document = frontmatter.parse(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise SourceError("It is not UTF-8 text. Save it as UTF-8.") from None
    heading = re.match(r"\s*# +(.+)", document.body)
    title = document.text("title") or (heading[1].strip() if heading else "")
    return Text(document.body, title, meta={"published": document.text("published") or document.text("date")})


def _html(data: bytes, url: str) -> Text:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import trafilatura

    body = trafilatura.extract(data, url=url or None, output_format="markdown", include_comments=False)
    meta = trafilatura.extract_metadata(data.decode(errors="replace"))
    return Text(body or "", meta.title or "", suffix=".html", meta={"published": meta.date or ""})


def _pdf(data: bytes) -> Text:
    import pypdf
    import pypdfium2

    try:
        pages = [page.get_textpage().get_text_range().replace("\ufffe", "") for page in pypdfium2.PdfDocument(data)]
        meta = pypdf.PdfReader(io.BytesIO(data)).metadata
    except (pypdfium2.PdfiumError, pypdf.errors.PyPdfError) as error:
        raise SourceError(f"The PDF cannot be opened: {error}") from None
    body = "".join(f"<!-- page {n} -->\n\n{text}\n\n" for n, text in enumerate(pages, 1) if text.strip())
    return Text(body, str(meta.title or "") if meta else "", "papers", ".pdf")


def read(data: bytes, origin: Origin, policy: Policy) -> Text:
    file_name, url = origin.file_name, origin.url
    if data.startswith(b"%PDF"):
        text = _pdf(data)
    elif file_name.endswith((".html", ".htm")) or re.match(rb"(?is)\s*<(!doctype html|html)", data):
        text = _html(data, url)
    else:
        text = _markdown(data)
    if not text.body.strip():
        raise SourceError("It has no text.")
    policy.check_length(len(text.body))
    return text
