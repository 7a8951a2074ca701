"""What lint returns. Field names are the keys of `--json`."""

from dataclasses import dataclass, field

from wikic.results import Usage

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")


@dataclass(frozen=True)
class Finding:
    """`line` counts from 1 in the file as stored. `fixable` means that `--fix` would mend it."""

    rule: str
    severity: str
    path: str
    line: int
    message: str
    fixable: bool = False


@dataclass
class LintReport:
    """`findings` are those that remain, the most severe first. `ok` is false when the exit code is 1.

    `baselined` counts the findings that the baseline hides. `fixed` counts those that a fix mended, and
    `changed` lists the files that it wrote, or with `diff` would write. `errors` are checks that could
    not be made. `review` is the id under which the fixes are held, if they are.
    """

    findings: list[Finding] = field(default_factory=list)
    ok: bool = True
    pages: int = 0
    baselined: int = 0
    fixed: int = 0
    changed: list[str] = field(default_factory=list)
    diff: str | None = None
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    review: str | None = None
