"""The `tagase` command.

Each command is a module of this package with `add_arguments(parser)` and `run(arguments)`. Only the
command that was asked for is imported, and it leaves NumPy and Numba alone until it runs.
"""

import argparse
import gc
import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from tagase import __version__
from tagase.cli.messages import MessageHandler, ReportedFailure, say
from tagase.errors import TagaseError, UsageError, check_choice
from tagase.imports import go_without_pandas

COMMANDS = {
    "tag": "find entities and other layers in text",
    "batch": "tag many files on many cores or machines, and resume where a run stopped",
    "summary": "count entities, or pairs that share a sentence, in tagged output",
    "link": "give identifiers to the entities that documents already have",
    "lookup": "list the concepts that a name may stand for",
    "explain": "show why each mention and identifier was chosen or passed over",
    "serve": "answer other programs and a browser, as a web service",
    "train": "train a model on annotated documents",
    "evaluate": "score a model against annotated documents",
    "convert": "change the format of documents, without tagging them",
    "info": "describe a model, or list the models, methods and formats",
}

_WITH_ARROW = {"tag", "link", "convert", "summary"}  # in `batch`, only the workers use it
_INTERRUPTED, _TERMINATED = 130, 143
_HASTE_SECONDS = 2.0

Dispatch = Callable[[Sequence[str]], None]  # `geniatagger` brings its own


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


class _Interrupter:
    """Ctrl-C pressed twice in haste counts once, since the second would break off the tidying up."""

    def __init__(self) -> None:
        self._last = -_HASTE_SECONDS

    def __call__(self, *_: object) -> None:
        if (now := time.monotonic()) - self._last >= _HASTE_SECONDS:
            self._last = now
            raise KeyboardInterrupt


def main(dispatch: Dispatch | None = None) -> NoReturn:
    # Python leaves a closed stream as None. Results must then fail to be written, and messages may be lost.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    # An exception, unlike the default action, removes a half-written file on its way out.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _Interrupter())
    # Importing Numba makes many objects and no garbage, so the default threshold only slows the start.
    gc.set_threshold(100_000)
    # Arrow's allocator would reserve 1 GB of address space, which clusters limit with `ulimit -v`.
    os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64MiB")
    if _WITH_ARROW.intersection(sys.argv[1:2]):
        go_without_pandas()
    log = logging.getLogger("tagase")
    log.addHandler(MessageHandler())
    log.setLevel(logging.INFO)
    try:
        status = run(sys.argv[1:], dispatch)
    except SystemExit as request:
        if request.code != _TERMINATED:
            raise
        status = _TERMINATED
    if status in (_INTERRUPTED, _TERMINATED):
        # Python's own exit would wait for a thread that is compiling.
        gc.collect()  # a dropped reader removes what it unpacked
        sys.stderr.flush()
        os._exit(status)
    if status:
        # Python flushes standard output on exit, and would complain again of a closed pipe or a full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(status)


def run(argv: Sequence[str], dispatch: Dispatch | None = None) -> int:
    """Run one command line, and return its exit status."""
    try:
        (dispatch or _dispatch)(argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return 141
    except ReportedFailure:
        return 1
    except TagaseError as error:
        say(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        return 1
    except MemoryError:
        say("out of memory; split the input into smaller files")
        return 1
    return 0


def _dispatch(argv: Sequence[str]) -> None:
    overview = Parser(
        prog="tagase",
        usage="tagase COMMAND [options]",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Tag biomedical text.\n\ncommands:\n"
        + "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items()),
        epilog='example:\n  tagase tag --text "Imatinib inhibits BCR-ABL in chronic myeloid leukemia."',
    )
    overview.add_argument("command", metavar="COMMAND", help="see tagase COMMAND --help")
    overview.add_argument("--version", action="version", version=f"tagase {__version__}")
    if not argv:
        overview.error(f"give a command: {', '.join(COMMANDS)}")
    name = check_choice("command", overview.parse_args(argv[:1]).command, COMMANDS)

    command = import_module(f"tagase.cli.{name}")
    summary = COMMANDS[name]
    parser = Parser(
        prog=f"tagase {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    command.add_arguments(parser)
    command.run(parser.parse_intermixed_args(argv[1:]))
