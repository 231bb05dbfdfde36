"""Rows for formats whose cost is counted by the record."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TextIO

import tagase
from benchmarks.table import Row
from benchmarks.timing import best_in_turn, drain, seconds

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"


def record_row(
    task: str, count: int, ours: Callable[[], object], peer: str, theirs: Callable[[], object]
) -> Row:
    mine, peers = best_in_turn(partial(seconds, ours), partial(seconds, theirs))
    return Row(task, "µs a record", 1e6 * mine / count, peer, 1e6 * peers / count)


def reading_row(name: str, path: Path, peer: str, read: Callable[[Path], object]) -> Row:
    count = sum(1 for _ in tagase.read(path))
    return record_row(f"Read {name}", count, lambda: drain(tagase.read(path)), peer, partial(read, path))


def parse_file(parse: Callable[[TextIO], Iterable[object]], path: Path) -> None:
    with path.open(encoding="utf-8-sig") as file:
        drain(parse(file))
