"""How a call or a command is timed."""

import gc
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")

_TURNS = 5


class Usage(NamedTuple):
    """What a command and its children used. The peak is that of the largest process."""

    cpu_seconds: float
    wall_seconds: float
    peak_mib: float
    output: str


def drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def seconds(call: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    gc.collect()
    gc.freeze()  # so that the call does not pay for scanning the benchmark's own inputs
    start = clock()
    call()
    return clock() - start


def best_in_turn(*timers: Callable[[], float]) -> list[float]:
    """The least that each gives. They take turns, so that a slow spell of the machine costs them alike."""
    rounds = [[timer() for timer in timers] for _ in range(_TURNS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def in_new_process(function: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Call a function where no cache has met its input."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments, **options).result()


def run_command(*command: object, stdin: str = "", environment: dict[str, str] | None = None) -> Usage:
    words = list(map(str, command))
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(
            [sys.executable, "-IS", Path(__file__).with_name("launcher.py"), report.name, *words],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (environment or {}),
        )
        if done.returncode:
            raise ChildProcessError(f"{shlex.join(words)} failed: {done.stderr.strip()}")
        cpu_seconds, wall_seconds, peak_mib = json.load(report)
    return Usage(cpu_seconds, wall_seconds, peak_mib, done.stdout)


def run_tagase(*arguments: object, environment: dict[str, str] | None = None) -> Usage:
    return run_command(sys.executable, "-m", "tagase", *arguments, environment=environment)
