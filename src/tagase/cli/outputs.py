"""The options that say where and how to write documents."""

import os
import sys
from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import tagase
from tagase.errors import InputError, UsageError
from tagase.formats import WRITABLE, Format, output_format, write
from tagase.formats.registry import TABLES
from tagase.formats.writing import refuse_overwrite
from tagase.progress import progress_bar

if TYPE_CHECKING:
    from tagase.document import Document

_BINARY_FORMATS = ("xlsx", "parquet", "brat")


def add_writer_options(parser: ArgumentParser) -> None:
    add_scheme_option(add_output_options(parser, WRITABLE))


def add_output_options(parser: ArgumentParser, formats: Sequence[str]) -> _ActionsContainer:
    group = parser.add_argument_group("writing")
    group.add_argument("-o", "--output", metavar="OUT", default="-", help="default: standard output")
    group.add_argument(
        "--to",
        metavar="F",
        help=f"{', '.join(formats)} (default: by the extension of OUT, else terminal, or jsonl in a pipe)",
    )
    return group


def add_scheme_option(group: _ActionsContainer) -> None:
    group.add_argument("--scheme", metavar="NAME", help="CoNLL's tag scheme, such as iobes (default: iob2)")


def chosen_format(arguments: Namespace) -> Format:
    on_screen = is_on_screen(arguments)
    chosen = output_format(arguments.output, arguments.to or ("terminal" if on_screen else None))
    if on_screen and chosen.name in _BINARY_FORMATS:
        raise UsageError(f"{chosen.name} cannot be shown on a terminal; say where to write it with -o")
    return chosen


def check_holds(format: Format, layers: Iterable[str]) -> None:
    if lost := [layer for layer in layers if layer not in format.holds]:
        raise UsageError(f"{format.name} cannot hold {', '.join(lost)}; use --to jsonl, or other --layers")


def check_output(path: str, inputs: Iterable[str]) -> None:
    """Refuse a file that could not be written, before the long work that fills it."""
    refuse_overwrite(inputs, path)
    if path == "-" or Path(path).is_dir():
        raise UsageError(f"{path}: this cannot be a folder or standard output; give a file's name")
    if not (Path(path).is_char_device() or os.access(Path(path).resolve().parent, os.W_OK)):
        raise InputError(f"{path}: its folder is missing or read-only; choose another path")


def with_tokens_for(format: Format, document: "Document") -> "Document":
    """Tokenised, if the format has a row for each token, or shows each mention in its sentence."""
    is_needed = format.needs_tokens or (format.name in TABLES and len(document.entities) > 0)
    return _tokeniser()(document) if is_needed and "tokens" not in document.layers else document


@cache
def _tokeniser() -> "tagase.Tagger":
    return tagase.load(layers=["sentences", "tokens"])


def write_output(
    documents: Iterable["Document"], arguments: Namespace, layers: Sequence[str], inputs: Iterable[str]
) -> None:
    # Results that scroll past are their own sign of progress, and a bar would garble them.
    with progress_bar(documents, show=not is_on_screen(arguments), unit=" documents") as counted:
        name = chosen_format(arguments).name
        write(counted, arguments.output, name, layers=layers, inputs=inputs, scheme=arguments.scheme)


def is_on_screen(arguments: Namespace) -> bool:
    return arguments.output == "-" and sys.stdout.isatty()
