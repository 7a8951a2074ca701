"""What a compile costs, counted at the HTTP server.

usage: cost.py [REPORTS_FOLDER]

The folder holds src001.md to src031.md and big.md: reports with a `##` section for each topic.
Without one, they are generated.
The mock names a source's topics, keeps the first three sentences of each section as facts, and rewords each one.
Characters sent are those of the whole request body's messages and response format.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from corpus import FACT, first_three, redrafted, reworded, survey, topic, write_reports, write_surveys
from support.model import MockModel, error
from support.tools import pages

from wikic import Wiki


def measure(model, label, operation, sources=()):
    model.calls.clear()
    operation()
    formats = (json.dumps(asked.body["response_format"], separators=(",", ":")) for asked in model.calls)
    sent = sum(asked.characters for asked in model.calls) + sum(map(len, formats))
    size = sum(len(source.read_text()) for source in sources)
    print(
        f"{label:38}{len(model.calls):4} calls"
        + (f"  {sent / size:.2f} characters sent per source character" if size else "")
    )


def main(reports, scratch):
    model = MockModel()
    model.read, model.write, model.draft = first_three, reworded, redrafted
    os.environ["OPENAI_BASE_URL"] = model.url
    *thirty, last = sorted(reports.glob("src*.md"))
    wiki = Wiki(scratch / "thirty", model="mock")
    measure(model, "30 sources", lambda: wiki.ingest(*thirty), thirty)
    facts = set(re.findall(FACT, "".join(pages(wiki.path).values())))
    print(f"{'':38}{len(facts):4} facts on {len(pages(wiki.path))} pages")
    measure(model, "one more source", lambda: wiki.ingest(last), [last])
    measure(model, "remove a source", lambda: wiki.rm(thirty[0]))
    clone = shutil.copytree(wiki.path, scratch / "clone", ignore=shutil.ignore_patterns(".wikic"))
    measure(model, "compile a fresh clone", Wiki(clone, model="mock").compile)

    large = Wiki(scratch / "thousand", model="mock")
    large.ingest(write_surveys(scratch / "surveys", 1000))
    report, short = scratch / "report.md", scratch / "short.md"
    report.write_text(survey(1000, map(topic, range(0, 1000, 200))))
    short.write_text(survey(1001, map(topic, (1, 8))))
    measure(model, "one more source, to 1,000", lambda: large.ingest(report), [report])
    measure(model, "a short one, of 2,000 characters", lambda: large.ingest(short), [short])

    accepted = []

    def window_of_8k(asked):
        if asked.characters > 8192 * 4:
            return error(400, "the request exceeds the available context size", n_ctx=8192)
        return accepted.append(asked.data)

    model.intercept = window_of_8k
    big, small = reports / "big.md", Wiki(scratch / "big", model="mock", context_window=8192)
    measure(model, "400,000 characters, 8k window", lambda: small.ingest(big), [big])
    markers = re.findall(r"MARK\d+|LAST\d+", big.read_text())
    sent = "".join(accepted)
    print(f"{'':38}{sum(marker in sent for marker in markers):4} of {len(markers)} markers reached the model")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) if sys.argv[1:] else write_reports(Path(folder, "reports")), Path(folder))
