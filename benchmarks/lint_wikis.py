"""What lint finds in wikis that other people keep, with a sample of findings to check by reading.

    PYTHONPATH=src:tests python benchmarks/lint_wikis.py FOLDER [SEED]

FOLDER holds git checkouts of the wikis. The sample takes each rule in turn, so that rare ones are in it.
It exits with 1 if git sees a change.
"""

import random
import sys
from collections import Counter
from itertools import chain, zip_longest
from pathlib import Path

from support.tools import git

from wikic import Wiki

SAMPLE = 50


def main(folder, seed="1"):
    by_rule, changed = {}, False
    for root in sorted(path for path in Path(folder).iterdir() if (path / ".git").exists()):
        before = git(root, "status", "--porcelain")
        report = Wiki(root).lint()
        untouched = git(root, "status", "--porcelain") == before
        changed |= not untouched
        print(f"{root.name}: {report.pages:,} pages, git sees {'no change' if untouched else 'A CHANGE'}")
        print("  " + ", ".join(f"{n} {rule}" for rule, n in Counter(f.rule for f in report.findings).items()))
        for finding in report.findings:
            by_rule.setdefault(finding.rule, []).append((root.name, finding))
    rng = random.Random(int(seed))
    turns = zip_longest(*(rng.sample(found, len(found)) for _, found in sorted(by_rule.items())))
    for name, finding in list(filter(None, chain.from_iterable(turns)))[:SAMPLE]:
        print(f"{name}/{finding.path}:{finding.line}: {finding.rule}: {finding.message}")
    sys.exit(changed)


if __name__ == "__main__":
    main(*sys.argv[1:])
