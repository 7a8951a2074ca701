"""How many calls go to a model at once, and when all of them pause."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wikic.llm.answerer import Unreachable
from wikic.llm.options import Progress

SLOW = 60.0
"""A call that takes longer, and three times what the best pace so far predicts, has stood in a queue."""
RECOVERY = 10
"""So many good replies allow one more call at once."""


@dataclass(frozen=True)
class Turn:
    """One attempt at a call. `epoch` counts the slowdowns before it, so that a burst of failures causes only one."""

    number: int
    epoch: int
    started: float
    began_alone: bool


class Throttle:
    """Allows `limit` calls at once: fewer when the server struggles, and up to `jobs` again as it recovers.

    `shared_tokens` is the most that the calls under way may hold together, if the server has such a limit.
    `progress` is told each new reason for a wait. `pauses` counts the pauses since the last reply.
    """

    def __init__(self, jobs: int, shared_tokens: int | None = None, progress: Progress | None = None) -> None:
        self.limit = self._jobs = jobs
        self._free_tokens = shared_tokens or math.inf
        self._progress = progress
        self.pauses = 0
        self._changed = threading.Condition()
        self._active = self._turns = self.epoch = self._replies = 0
        self._resume_at = 0.0
        self._notice, self._notice_ends = "", 0.0
        self._best_pace = math.inf
        self._stopped: str | None = None

    @property
    def notice(self) -> str:
        """Why calls wait, while they do."""
        return self._notice if time.monotonic() < self._notice_ends else ""

    def announce(self, notice: str, seconds: float) -> None:
        """Give the reason for a wait. Of waits that overlap, only the first is told."""
        with self._changed:
            if not self.notice:
                self._notice = notice
                if self._progress:
                    self._progress(notice, 0, 0)
            self._notice_ends = max(self._notice_ends, time.monotonic() + seconds)

    @contextmanager
    def turn(self, tokens: int = 0) -> Iterator[Turn]:
        """Wait until a call of so many tokens may begin."""
        with self._changed:
            while not self._stopped:
                pause = self._resume_at - time.monotonic()
                has_room = self._active < self.limit and tokens <= self._free_tokens
                if pause <= 0 and (has_room or not self._active):
                    break
                self._changed.wait(pause if pause > 0 else None)
            if self._stopped:
                raise Unreachable(self._stopped)
            self._active += 1
            self._free_tokens -= tokens
            self._turns += 1
            turn = Turn(self._turns, self.epoch, time.monotonic(), self._active == 1)
        try:
            yield turn
        finally:
            with self._changed:
                self._active -= 1
                self._free_tokens += tokens
                self._changed.notify_all()

    def was_alone(self, turn: Turn) -> bool:
        return turn.began_alone and turn.number == self._turns

    def answered(self, turn: Turn, tokens: int) -> None:
        """Note a reply of so many tokens."""
        seconds = time.monotonic() - turn.started
        pace = seconds / max(tokens, 1)
        with self._changed:
            self.pauses = 0
            self._best_pace = min(self._best_pace, pace)
            if seconds > SLOW and pace > 3 * self._best_pace:
                self.slow_down(turn, round(self.limit * self._best_pace / pace))
            else:
                self._replies += 1
                if self._replies % RECOVERY == 0:
                    self.limit = min(self.limit + 1, self._jobs)

    def slow_down(self, turn: Turn, limit: int) -> bool:
        """Lower the limit. Returns False, and leaves it, if that has happened since the turn began."""
        with self._changed:
            if turn.epoch != self.epoch:
                return False
            self.epoch += 1
            self.limit, self._replies = max(1, limit), 0
            return True

    def pause(self, turn: Turn, seconds: float) -> None:
        """Hold back every call for a while, and halve the limit."""
        with self._changed:
            if self.slow_down(turn, self.limit // 2):
                self.pauses += 1
            self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def stop(self, reason: str) -> None:
        """Fail every call that has not begun."""
        with self._changed:
            self._stopped = self._stopped or reason
            self._changed.notify_all()
