"""The command that tries the model and the tools."""

import sys
from typing import TYPE_CHECKING

from wikic.cli.common import SAMPLING, command, open_wiki, say, show

if TYPE_CHECKING:
    from wikic.pipeline.doctor import Diagnosis


def _describe(diagnosis: "Diagnosis") -> None:
    for check in diagnosis.checks:
        say(f"{check.status:9}{check.name:10}{check.detail}")
        if check.remedy:
            say(f"{'':19}{check.remedy}")


@command("model", "judge", "context-window", *SAMPLING)
def doctor() -> None:
    """Try the model, OCR and git, and say what to mend.

    It makes one small call to the model, and one to the judge if there is one. It needs no wiki.

    \b
      wikic doctor
      wikic doctor --model cli:claude
    """
    diagnosis = open_wiki().doctor()
    show(diagnosis, _describe)
    sys.exit(0 if diagnosis.ok else 1)
