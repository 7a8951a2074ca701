"""`query`: a cited answer, or an honest refusal."""

from wikic import layout
from wikic.options import Options
from wikic.search.evidence import Evidence, distinct
from wikic.search.library import Shelf, consult
from wikic.search.results import Answer


def query(shelf: Shelf, question: str, options: Options, save: bool) -> Answer:
    from wikic.pipeline.driver import append_log

    def work(library):  # type: ignore[no-untyped-def]
        evidence = Evidence(library, question)
        best = [f for f in distinct(evidence.findings, 1) if evidence.coverage(f.around) >= 0.5]
        if not best:
            return Answer(False, "That is not in this wiki.", [])
        supports = evidence.supports(best[0])
        return Answer(True, f"{best[0].text} [[{layout.stem(supports[0].page or best[0].file.path)}]] [1]", supports)

    result: Answer = consult(shelf, work)
    append_log(shelf.root, "query", question, ["Answered" if result.answered else "Not in this wiki"])
    return result
