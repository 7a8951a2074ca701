"""Where a wiki keeps the replies of models."""

from pathlib import Path

from wikic.data import layout
from wikic.llm.cache import ReplyCache
from wikic.llm.options import Options
from wikic.llm.session import Session
from wikic.storage import disk, journal


def reply_cache(root: Path, options: Options) -> ReplyCache:
    """The replies of the model and the judge that `options` name. A read-only wiki keeps new ones in memory."""

    def write(file: Path, data: bytes) -> None:
        with journal.write_errors(root):
            journal.cache_folder(root)
            journal.write_atomically(file, data)

    folder = root / layout.CACHE / "replies"
    return ReplyCache(folder, options.model or "", options.judge, write if disk.is_writable(root) else None)


def open_session(root: Path, options: Options) -> Session:
    return Session(reply_cache(root, options), options)
