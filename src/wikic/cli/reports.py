"""Printing what an operation did."""

import sys
from typing import TYPE_CHECKING

from wikic.cli.common import plural, say, setting, show, warn

if TYPE_CHECKING:
    from wikic.results import Report, Usage

_LISTED = 12


def print_listing(lines: list[str]) -> None:
    for line in lines[:_LISTED]:
        say(line)
    if len(lines) > _LISTED:
        say(f"{'':10}and {len(lines) - _LISTED:,} more")


def _describe(report: "Report") -> None:
    # Until a model has answered, a dry run knows neither the pages nor how much of a source is filed.
    is_forecast = bool(report.estimate and report.estimate.calls)
    done = [source for source in report.sources if source.status != "failed"]
    print_listing(
        [
            f"{s.status:10}{s.raw or s.input}"
            + ("" if s.coverage is None or is_forecast else f"  ({s.coverage:.0%} of its passages filed)")
            for s in sorted(done, key=lambda source: source.status == "unchanged")
        ]
    )
    counts = []
    for word, paths in (
        ("created", report.created),
        ("updated", report.updated),
        ("removed", report.removed),
    ):
        print_listing([f"{word:10}{path}" for path in paths])
        counts += [f"{len(paths):,} {word}"] if paths else []
    if is_forecast:
        say("Dry run, nothing written. Which pages change depends on the model's replies.")
    elif counts or report.ok:
        summary = f"{', '.join(counts)}." if counts else "No page changed."
        say(f"Dry run, nothing written: {summary}" if report.estimate else summary)
    if report.rejected:
        say(f"The checks refused {plural(report.rejected, 'statement')}. `wikic status --rejected` lists them.")
    if report.estimate and not report.estimate.calls:
        say("No model would be called.")
    print_usage("Estimate: about", report.estimate)
    print_usage("Model:", report.usage)
    if report.review:
        say(held(report.review))


def print_usage(lead: str, usage: "Usage | None") -> None:
    if usage and usage.calls:
        say(f"{lead} {plural(usage.calls, 'call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out.")


def held(review: str) -> str:
    return f"Held for review. See `wikic review {review}`, then add --approve or --reject."


def print_report(report: "Report") -> None:
    """Results on stdout, and one line on stderr for each distinct problem."""
    show(report, _describe)
    for warning in dict.fromkeys(report.warnings):
        warn(warning)
    failed: dict[str, list[str]] = {}
    for source in report.sources:
        if source.status == "failed":
            failed.setdefault(source.error or "", []).append(source.input)
    for error, inputs in failed.items():
        say(f"error: {inputs[0]}{f' and {len(inputs) - 1:,} more' * (len(inputs) > 1)}: {error}", err=True)
    for error in report.errors:
        say(f"error: {error}", err=True)


def finish(report: "Report", builtin: bool = False, lead: str = "") -> None:
    """Print a report under its `lead`, and exit with 1 if any of it failed."""
    if lead and not setting("json"):
        say(lead)
    print_report(report)
    if builtin and any(source.coverage is not None for source in report.sources):
        from wikic.llm.programs import installed

        programs = " or ".join(f"--model {name}" for name in installed())
        own = f" With {programs}, your own login is the model, and needs no key." if programs else ""
        say(
            f"No model is named, so pages quote their sources. To have one write them: --model or WIKIC_MODEL.{own}",
            err=True,
        )
    if not report.ok:
        sys.exit(1)
