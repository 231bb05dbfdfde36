"""`tagase convert`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator

import tagase
from tagase.catalogue import LAYERS
from tagase.cli import inputs, outputs
from tagase.cli.messages import say
from tagase.cli.values import layer_list
from tagase.formats import Format, losses
from tagase.formats.registry import TABLES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    parser.add_argument(
        "--layers",
        type=layer_list,
        metavar="L,L",
        help="the layers to keep (default: all that the format holds)",
    )
    inputs.add_reader_options(parser)
    outputs.add_writer_options(parser)


def run(arguments: Namespace) -> None:
    files = inputs.files_or_standard_input(arguments.files)
    format = outputs.chosen_format(arguments)
    outputs.check_holds(format, arguments.layers or ())
    # A view of every layer at once would bury the text.
    layers = arguments.layers or (
        [n for n in LAYERS if n in format.holds] if format.readable else format.layers
    )
    lost = Counter[str]()
    with inputs.counted_documents(files, arguments, keep_annotated=True) as documents:
        outputs.write_output(_prepared(documents, format, lost), arguments, layers, files)
        if lost:
            listed = ", ".join(f"{what} ({count:,})" for what, count in sorted(lost.items()))
            say(f"{format.name} cannot hold these, so they were left out (documents affected): {listed}")


def _prepared(
    documents: Iterable["tagase.Document"], format: Format, lost: Counter[str]
) -> Iterator["tagase.Document"]:
    """Tokenise each document if the format needs that, and count what it will lose."""
    for document in documents:
        written = outputs.with_tokens_for(format, document)
        if missing := losses(written if format.needs_tokens else document, format.name):
            lost.update(missing)
        if format.name in TABLES and document.text.strip():
            lost["text outside the sentences of mentions"] += 1
        yield written
