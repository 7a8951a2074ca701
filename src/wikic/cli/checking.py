"""The lint command."""

import sys

from wikic.cli.common import command, open_wiki, say, show


@command()
def lint() -> None:
    """Check the wiki's health."""
    report = open_wiki().lint()
    lines = [f"{f.path}:{f.line}: {f.severity} {f.rule}: {f.message}" for f in report.findings]
    show(report, lambda _: say("\n".join(lines) or "No findings."))
    sys.exit(int(any(finding.severity == "error" for finding in report.findings)))


COMMANDS = [lint]
