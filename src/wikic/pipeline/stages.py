"""The pipeline: every stage, in the order in which it runs."""

from wikic.stages.base import Stage
from wikic.stages.compile.hold import hold
from wikic.stages.compile.loans import recall_loans, restore_loans
from wikic.stages.compile.plan import plan
from wikic.stages.compile.read import read, retire
from wikic.stages.compile.stage import write
from wikic.stages.index import index
from wikic.stages.ingest.dropped import adopt, take_dropped
from wikic.stages.link.stage import link
from wikic.stages.link.style import style_links
from wikic.stages.log import log
from wikic.stages.recheck import recheck
from wikic.stages.reconcile import follow_people, settle_conflicts
from wikic.stages.recover import rebuild_records, rebuild_sources, require_claims

# Before an operation's own changes: catch up with what git and people did to the files.
RECONCILE: tuple[Stage, ...] = (settle_conflicts, rebuild_sources, follow_people, rebuild_records, restore_loans, adopt)
# Only in operations that compile pending sources.
READ: tuple[Stage, ...] = (take_dropped, read, plan, hold)
BUILD: tuple[Stage, ...] = (require_claims, retire, recall_loans, write, recheck, link, style_links, index)
# Last, once the driver knows what the others changed.
RECORD: tuple[Stage, ...] = (log,)

STAGES = (*RECONCILE, *READ, *BUILD, *RECORD)
