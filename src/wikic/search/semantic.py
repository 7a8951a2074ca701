"""Search by meaning, through an OpenAI-compatible embeddings endpoint. Off unless a model is named.

A vector is kept under the hash of its text, so that none is paid for twice. The signs of all vectors are
compared first, as big integers, which is quick without a numerical library. Only the nearest are compared in full.
"""

import heapq
import operator
import sqlite3
from array import array
from collections.abc import Sequence
from contextlib import closing, suppress
from statistics import median

from wikic.data import layout
from wikic.llm.embeddings import Embedder
from wikic.search.index import Filter, Passage
from wikic.search.library import Library

BATCH = 32
SHORTLIST = 300
# Unrelated texts have a cosine near 0 under one model and near 0.8 under another. These show which it is.
_UNRELATED = (
    "Fold the egg whites gently into the batter.",
    "The referee added four minutes at the end of the half.",
    "Her umbrella was still lying on the back seat.",
)
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, signs BLOB, vector BLOB)"


def _signs(vector: Sequence[float]) -> bytes:
    return int("".join("01"[x > 0] for x in vector), 2).to_bytes(-(-len(vector) // 8))


def _open(library: Library, name: str) -> sqlite3.Connection:
    """A read-only wiki's vectors are copied to memory, where new ones can join them."""
    file = library.layers.cache(name)
    db = sqlite3.connect(file or ":memory:", timeout=60)
    if file is None:
        address = f"{(library.layers.root / layout.CACHE / name).as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as stored:
            stored.backup(db)
    return db


def _keep(db: sqlite3.Connection, embedder: Embedder, texts: dict[str, str]) -> dict[str, bytes]:
    """Embed some texts, by their digests. Returns their signs."""
    vectors = embedder.embed(list(texts.values()))
    rows = [(digest, _signs(vector), vector.tobytes()) for digest, vector in zip(texts, vectors, strict=True)]
    with db:
        db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
    return {digest: signs for digest, signs, _ in rows}


def _vector(db: sqlite3.Connection, digest: str) -> "array[float]":
    return array("f", db.execute("SELECT vector FROM vectors WHERE digest = ?", (digest,)).fetchone()[0])


def _cosine(one: Sequence[float], other: Sequence[float]) -> float:
    return float(sum(map(operator.mul, one, other)))


def _nearest(
    db: sqlite3.Connection, embedder: Embedder, library: Library, text: str, only: Filter, wanted: int
) -> dict[Passage, float]:
    db.execute(_TABLE)
    signs: dict[str, bytes] = dict(db.execute("SELECT digest, signs FROM vectors"))
    asked, probes = layout.digest(text, 16), {layout.digest(probe, 16): probe for probe in _UNRELATED}
    if not signs.keys() >= {asked, *probes}:
        signs |= _keep(db, embedder, {asked: text} | probes)
    passages = [(index, one, digest) for index in library.indexes for one, digest in index.digests(only)]
    # Vectors of another size are from another model that went by this name.
    missing = list({p[2]: p for p in passages if len(signs.get(p[2], b"")) != len(signs[asked])}.values())
    for done in range(0, len(missing), BATCH):
        if library.layers.progress:
            library.layers.progress("Embedding", done, len(missing))
        batch = missing[done : done + BATCH]
        signs |= _keep(db, embedder, {digest: index.passages([one])[0].meaning for index, one, digest in batch})
    own, vector = int.from_bytes(signs[asked]), _vector(db, asked)
    near = heapq.nsmallest(SHORTLIST, passages, key=lambda p: (own ^ int.from_bytes(signs[p[2]])).bit_count())
    cosines = [(_cosine(vector, _vector(db, digest)), index, one) for index, one, digest in near]
    zero = max(0.0, median(_cosine(vector, _vector(db, probe)) for probe in probes))
    best = heapq.nlargest(wanted, cosines, key=lambda item: item[0])
    return {index.passages([one])[0]: (cosine - zero) / max(0.01, 1 - zero) for cosine, index, one in best}


def nearest(library: Library, model: str, text: str, only: Filter, wanted: int) -> dict[Passage, float]:
    """The passages nearest in meaning to a text, each from 0 for unrelated to 1. Those with no vector get one."""
    name, embedder = f"vectors-{layout.digest(model, 12)}.sqlite", Embedder(model, library.layers.progress)
    try:
        with closing(_open(library, name)) as db:
            return _nearest(db, embedder, library, text, only, wanted)
    except sqlite3.DatabaseError:
        if file := library.layers.cache(name):
            file.unlink(missing_ok=True)
        with closing(sqlite3.connect(file or ":memory:", timeout=60)) as db:
            return _nearest(db, embedder, library, text, only, wanted)
