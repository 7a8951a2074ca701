"""From what the user typed to sources that have been read."""

import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from wikic.data import layout
from wikic.errors import SourceError
from wikic.llm.options import Progress
from wikic.results import SourceResult
from wikic.sources import addresses, feeds, folders, streams
from wikic.sources.decoding import decode
from wikic.sources.feeds import Entry, Feed
from wikic.sources.incoming import Stored, converted
from wikic.sources.policy import Policy
from wikic.sources.text import Origin
from wikic.stages.ingest.intake import Incoming, dropped_identity, is_plain_text
from wikic.storage import disk, git, sync_copies

if TYPE_CHECKING:
    from wikic.sources.web import Web

T = TypeVar("T")
_THREADS = 8
_LONGEST_LIST = 4_000_000
_LISTS = ("", ".txt", ".urls", ".list", ".lst")
_SCANS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
_LISTED = re.compile(r"(?i)(?:[-*+] +|\d+[.)] +)?<?(https?://[^\s<>]+)>?(?:\s+#.*)?")


@dataclass(frozen=True)
class InPlace:
    """A text file that is in the wiki's raw/ already."""

    raw: str


Loaded = Incoming | InPlace | SourceResult


@dataclass(frozen=True)
class Job:
    """Something to read. `host` is empty for what is on this machine."""

    shown: str
    work: Callable[[], Loaded | Feed]
    host: str = ""


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _resolved(name: str) -> Path:
    return Path(os.path.realpath(disk.user_path(name.replace("\0", "?"))))


def _file_identity(path: Path, top: Path | None) -> str:
    return f"repo:{path.relative_to(top).as_posix()}" if top and path.is_relative_to(top) else str(path)


def identify(name: str, root: Path) -> tuple[str, str]:
    """A source's name as it may be shown, and its identity.

    A file in the wiki's own repository is known by its path from there, so that every clone agrees.
    """
    if addresses.is_url(name):
        return addresses.shown(name), addresses.canonical(name)
    return _printable(name), _file_identity(_resolved(name), git.work_tree(root))


def read_dropped(path: str, data: bytes, policy: Policy | None = None) -> Incoming:
    """A file in raw/ that has to be converted before it can be compiled."""
    policy = policy or Policy()
    policy.check_size(len(data))
    return converted(path, dropped_identity(path), data, Origin(path.rpartition("/")[2]), policy)


def read_pasted(title: str, text: str, url: str | None) -> Incoming:
    """Text that is handed over as it is. `url` says where it was copied from, and is not fetched."""
    data, policy = text.encode(errors="replace"), Policy()
    policy.check_size(len(data))
    if url and not addresses.is_url(url):
        raise SourceError(f"{url!r} is not a web address. Give one that begins with https://, or none.")
    incoming = converted(title, f"stdin:{layout.digest(data)}", data, Origin("stdin"), policy)
    return replace(incoming, title=title, url=addresses.shown(url) if url else incoming.url)


def listed_urls(data: bytes) -> list[str]:
    """The URLs of a file that has one on each line, and nothing else but comments."""
    if len(data) > _LONGEST_LIST:
        return []
    try:
        text = decode(data).text
    except SourceError:
        return []
    urls = []
    for line in map(str.strip, text.splitlines()):
        if listed := _LISTED.fullmatch(line):
            urls.append(listed[1])
        elif line and not line.startswith("#"):
            return []
    return list(dict.fromkeys(urls))


def in_parallel(works: Sequence[Callable[[], T]], hosts: Sequence[str], progress: Progress | None) -> list[T]:
    """The results in order. Hosts take turns, so that the many pages of one do not hold up the others."""
    counts: Counter[str] = Counter()
    turns = []
    for host in hosts:
        counts[host] += 1
        turns.append(counts[host])
    pool = ThreadPoolExecutor(_THREADS if any(hosts) else 2, "wikic-read")
    results: dict[int, T] = {}
    try:
        futures = {at: pool.submit(works[at]) for at in sorted(range(len(works)), key=turns.__getitem__)}
        for at, future in futures.items():
            if progress:
                progress("Reading", len(results), len(works))
            results[at] = future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [results[at] for at in range(len(works))]


def _failure(shown: str, error: SourceError | OSError) -> SourceResult:
    message = f"{error.strerror}. Check the path." if isinstance(error, OSError) else str(error)
    return SourceResult(shown, None, "failed", message)


def _attempt(job: Job) -> Loaded | Feed:
    try:
        return job.work()
    except (SourceError, OSError) as error:
        return _failure(job.shown, error)


class Loader:
    """Reads the sources of one operation. `warnings` says what was passed over."""

    def __init__(self, stored: Stored, policy: Policy) -> None:
        root = stored.root
        self._root, self._stored, self._policy, self._top = root, stored, policy, git.work_tree(root)
        self._homes = (str(root), str((root / "raw").resolve()))
        self.warnings: list[str] = []

    @cached_property
    def web(self) -> "Web":
        from wikic.sources.web import Web

        return Web(self._policy, self._stored, self.warnings)

    def load(self, names: Sequence[str], most: int, progress: Progress | None = None) -> Iterator[list[Loaded]]:
        """Each source in order, `most` at a time. One that cannot be read gives its failure, and the others go on."""
        jobs: list[Job] = []
        for name in dict.fromkeys(names):
            try:
                jobs += self._jobs(name)
            except (SourceError, OSError) as error:
                jobs.append(Job(_printable(name), partial(_failure, _printable(name), error)))
        try:
            while jobs:
                part, jobs = jobs[:most], jobs[most:]
                found = in_parallel([partial(_attempt, job) for job in part], [job.host for job in part], progress)
                loaded = [item for item in found if not isinstance(item, Feed)]
                for feed in (item for item in found if isinstance(item, Feed)):
                    entries = self.web.new_entries(feed)
                    loaded += [] if entries else [SourceResult(feed.shown, None, "unchanged")]
                    jobs += [self._entry_job(feed, entry) for entry in entries]
                yield loaded
        finally:
            if "web" in self.__dict__:
                self.web.close()

    def _entry_job(self, feed: Feed, entry: Entry) -> Job:
        shown = addresses.shown(entry.url) or entry.title
        return Job(shown, partial(self.web.read_entry, feed, entry), addresses.host(entry.url) if entry.url else "")

    def _jobs(self, name: str) -> list[Job]:
        if addresses.is_url(name.strip()):
            return [self._url_job(name)]
        if name == "-":
            return self._stream_jobs(name)
        if not name:
            raise SourceError("The name is empty. Give a URL, a file or a folder.")
        path = _resolved(name)
        self._policy.check_place(path)
        if path.is_dir():
            return list(self._folder_jobs(disk.user_path(name)))
        if Path(name).is_fifo():
            return self._stream_jobs(name)
        if not path.exists() and re.match(r"www\.|[\w.-]+\.(?:com|org|net|io|cn|edu|gov|dev)(?:/|$)", name):
            raise SourceError("No such file or directory. If it is a web address, put https:// before it.")
        if urls := self._urls_in(path, (*_LISTS, ".md", ".csv")):
            return [self._url_job(url) for url in urls]
        return [Job(_printable(name), partial(self._file, name, path, named=True))]

    def _urls_in(self, path: Path, suffixes: tuple[str, ...]) -> list[str]:
        with suppress(SourceError, OSError):  # Reading it as a source reports that.
            if path.suffix.lower() in suffixes and not self._in_wiki(path) and path.stat().st_size <= _LONGEST_LIST:
                return listed_urls(self._bytes(path))
        return []

    def _url_job(self, url: str) -> Job:
        return Job(addresses.shown(url), partial(self.web.read, url), addresses.host(url) or "?")

    def _stream_jobs(self, name: str) -> list[Job]:
        """Standard input, or a pipe such as the shell's `<(command)`."""
        if self._policy.within is not None:
            raise SourceError("Standard input and pipes are not read here. Name a file or a URL.")
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream:
            data = streams.collect(streams.bounded(iter(partial(stream.read, streams.CHUNK), b""), self._policy))
        piped = Job(name, partial(converted, name, f"stdin:{layout.digest(data)}", data, Origin("stdin"), self._policy))
        return [self._url_job(url) for url in listed_urls(data)] or [piped]

    def _folder_jobs(self, folder: Path) -> Iterator[Job]:
        media, found = [], False
        for file in folders.files_in(folder, self._root):
            name, path = str(file), _resolved(str(file))
            if folders.is_wikis_own(self._in_wiki(path) or ""):
                continue
            if file.is_symlink() and path.is_dir():
                self.warnings.append(f"{_printable(name)} is a link to a folder. To read that, name the link itself.")
            elif sync_copies.is_marked(file.name):
                self.warnings.append(f"{_printable(name)} is skipped. {sync_copies.remedy(_printable(name))}")
            elif len(file.parts) - len(folder.parts) >= disk.DEEPEST and path.is_dir():
                self.warnings.append(f"{_printable(name)} is skipped: it is {disk.DEEPEST} folders deep.")
            elif folders.is_media(name):
                media.append(name)
            elif self._urls_in(path, _LISTS):
                self.warnings.append(f"{_printable(name)} lists URLs. To fetch them, name the file itself.")
            else:
                found = True
                yield Job(_printable(name), partial(self._file, name, path))
        if not found and (scans := [name for name in media if name.lower().endswith(_SCANS)]):
            yield from (Job(_printable(name), partial(self._file, name, _resolved(name))) for name in scans)
            found, media = True, [name for name in media if name not in scans]
        if not found:
            raise SourceError(
                "The folder has no documents. Sound, hidden and git-ignored files and the wiki itself "
                "are passed over: name such a file to read it."
            )
        if media:
            more = f" and {len(media) - 3:,} more" if len(media) > 3 else ""
            listed = _printable(", ".join(media[:3]))
            self.warnings.append(f"Pictures and other media are not read as sources unless named: {listed}{more}.")

    def _in_wiki(self, path: Path) -> str | None:
        return disk.path_in_wiki(self._root, path) if str(path).startswith(self._homes) else None

    def _bytes(self, path: Path) -> bytes:
        self._policy.check_place(path)
        status = path.stat()
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            raise SourceError("It is a device, socket or pipe, not a file. Save its text to a file first.")
        self._policy.check_size(status.st_size)
        return path.read_bytes()

    def _file(self, name: str, path: Path, named: bool = False) -> Loaded | Feed:
        data, inside = self._bytes(path), self._in_wiki(path) or ""
        if folders.is_bookkeeping(inside):
            raise SourceError("It is one of this wiki's own records, not a source. Ingest the document behind it.")
        if named and feeds.kind_of(data):  # One that lies in a folder does not start downloads unasked.
            return feeds.read(data, _printable(name), "", self._policy)
        if not layout.is_raw(inside):
            origin = Origin(_printable(Path(name).name), path=path)
            return self._stored.read(_printable(name), _file_identity(path, self._top), data, origin, self._policy)
        if is_plain_text(inside, data):
            return InPlace(inside)
        return read_dropped(inside, data, self._policy)
