"""From documents to a path: choose the format, guard the inputs, and call the writer."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from tagase.atomic import atomic_file
from tagase.catalogue import LAYERS
from tagase.errors import InputError, UsageError, check_choice
from tagase.formats.files import InputFile, files_at
from tagase.formats.options import call_with_options
from tagase.formats.reading import Place, read, unfinished_readers
from tagase.formats.registry import (
    COMPRESSIONS,
    FORMATS,
    TABLES,
    WRITABLE,
    Format,
    format_of_name,
    uncompressed_name,
)
from tagase.formats.standoff.brat_names import ANNOTATIONS, annotation_files, extension_of
from tagase.formats.streams.source import open_source
from tagase.formats.tally import MENTION_TABLE, Tally

if TYPE_CHECKING:
    from tagase.document import Document


def write(
    documents: "Iterable[Document] | Document",
    path: Place,
    format: str | None = None,
    *,
    layers: Sequence[str] | None = None,
    inputs: Iterable[str | os.PathLike[str]] = (),
    **options: Any,
) -> None:
    """Write documents. A file appears whole or not at all.

    Args:
        documents: One document, or any number.
        path: A file, a folder for brat, a binary stream, or `-` for standard output.
        format: A format's name. By default the path's extension gives it, as it gives the compression.
        layers: The layers to write. The default is the format's usual ones.
        inputs: Files that must not be replaced. Nor is a file that `read` has not finished.
        **options: Each reaches the formats that have it, such as `scheme` and `offsets` for CoNLL.
    """
    from tagase.document import Document

    row = output_format(path, format)
    chosen = row.layers if layers is None else [check_choice("layer", name, LAYERS) for name in layers]
    chosen = [*chosen, *(["entities"] if "links" in chosen and "entities" not in chosen else ())]
    options = {name: value for name, value in options.items() if value is not None}
    documents = [documents] if isinstance(documents, Document) else documents
    if row.needs_tokens:
        documents = _with_tokens(documents, row)
    if isinstance(path, str | os.PathLike) and path != "-":
        if hasattr(row.module, "write_folder") and uncompressed_name(path).suffix != ".tar":
            row.module.write_folder(documents, Path(path))
            return
        refuse_overwrite(inputs, path)
    with open_output(path) as stream:
        call_with_options(row.module.write, row, options, documents, stream, tuple(chosen))


def output_format(path: Place, format: str | None = None) -> Format:
    """The named format, else the one of the path's extension, else JSON Lines for a stream."""
    if format is not None:
        return FORMATS[check_choice("output format", format, WRITABLE)]
    if path == "-" or not isinstance(path, str | os.PathLike):
        return FORMATS["jsonl"]
    row = format_of_name(path)
    if row is None or not row.holds:
        raise UsageError(
            f"{path}: the extension names no output format; "
            f"name one (--to on the command line) of {', '.join(WRITABLE)}"
        )
    return row


def refuse_overwrite(inputs: Iterable[str | os.PathLike[str]], output: str | os.PathLike[str]) -> None:
    """Raise if `output` is an input under any name. An input can be a file, a folder or `-`."""
    if not os.path.isfile(output):
        return
    target = os.stat(output)
    given = [file for reader in unfinished_readers for file in reader.inputs]
    files: set[str | int] = set()
    for path in inputs:
        if path == "-":
            files.add(0)
        else:
            given += files_at(path)
    name = os.path.basename(output)
    files |= {str(file.path) for file in given if not (file.path.name == name and _is_report(file))}
    if extension_of(os.path.realpath(output)) in ANNOTATIONS:
        files |= {one for file in files for one in annotation_files(str(file))}
    if any(os.path.exists(file) and os.path.samestat(os.stat(file), target) for file in files):
        raise UsageError(f"{output}: this is also an input; choose another name for the output")


def _is_report(file: InputFile) -> bool:
    """Whether this is a page or a table of mentions that tagase left in a folder, where neither is read."""
    row, tally = format_of_name(file.path), Tally()
    if not (row and file.in_folder):
        return False
    if row.name == "html":
        with open_source(file.path, file.name) as source:
            return "<title>tagase" in source.opening
    if row.name in TABLES:
        next(read(file, tally=tally, keep_going=True), None)
    return tally.has(MENTION_TABLE)


def _with_tokens(documents: Iterable["Document"], row: Format) -> Iterator["Document"]:
    for document in documents:
        if "tokens" not in document.layers and document.text.strip():
            raise InputError(
                f"{row.name} needs tokens, and document {document.id!r} has none; "
                'pass the documents through tagase.load(layers=["tokens"]).pipe first'
            )
        yield document


@contextmanager
def open_output(path: Place) -> Iterator[BinaryIO]:
    if path == "-" or not isinstance(path, str | os.PathLike):
        stream = sys.stdout.buffer if isinstance(path, str | os.PathLike) else path
        yield stream
        stream.flush()
        return
    suffix = Path(path).suffix.lower()
    with atomic_file(path) as file:
        if suffix in COMPRESSIONS:
            from xopen import xopen

            with xopen(file, "wb", threads=0, format=suffix[1:]) as compressed:
                yield compressed
        else:
            yield file
