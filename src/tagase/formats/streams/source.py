"""One input file as a reader sees it: decompressed, decodable, and able to name itself in an error."""

import codecs
import io
import logging
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from tagase.errors import InputError
from tagase.formats.registry import uncompressed_name
from tagase.formats.streams.live_pipe import LivePipe
from tagase.formats.tally import Tally

MAX_RECORD = 100_000_000  # characters or bytes in one line, record or document
MAX_PARTS = 5_000_000  # tags or brackets in one record: parsed, each takes far more room than its text
HEAD_BYTES = 1 << 20
OPENING_BYTES = 1 << 15
BLOCK_BYTES = 1 << 18
_LONG_LINE = 500  # characters
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_MARK = "\ufeff"
_DOUBLED_RETURN = "\r\r\n"  # as Python's `csv` ends a line in a file that Windows translates too
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def _as_windows_1252(errors: str, error: Any) -> tuple[str, int]:
    """What UTF-8 cannot decode is Windows-1252, be it one pasted quotation mark or a whole file's accents."""
    try:
        return error.object[error.start : error.end].decode("cp1252", errors), error.end
    except UnicodeDecodeError:
        raise error from None


codecs.register_error("cp1252-or-strict", partial(_as_windows_1252, "strict"))
codecs.register_error("cp1252-or-replace", partial(_as_windows_1252, "replace"))


def count_of(byte: bytes, data: bytes) -> int:
    """Like `data.count(byte)`, in a tenth of the time for a whole block."""
    if len(data) < OPENING_BYTES // 4:
        return data.count(byte)
    import numpy as np  # late, since `--help` must not wait for it

    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(byte)))


def _is_binary(text: str) -> bool:
    """A few stray control characters, as some exports leave, do not make a file binary."""
    return "\0" in text and len(_CONTROL.findall(text)) > max(2, len(text) // 50)


def _without_marks(text: str) -> str:
    """Joining files leaves their byte order marks inside. One character is far quicker to look for."""
    return text.replace(f"\n{_MARK}", "\n") if _MARK in text else text


def _long_lines(text: str) -> list[str]:
    """`text.split("\\n")`, which steps through a line a character at a time."""
    lines, start = [], 0
    while (end := text.find("\n", start)) >= 0:
        lines.append(text[start:end])
        start = end + 1
    return [*lines, text[start:]]


class _PeekedStream(io.BufferedIOBase):
    """A stream whose head can be looked at before it is read, even if it is a pipe.

    It passes on the bytes that it is given, where `io.BufferedReader` would copy each twice.
    """

    def __init__(self, stream: BinaryIO, name: str, size: int) -> None:
        self._stream, self._name = stream, name
        self.head = self._next(size)
        self._unread = io.BytesIO(self.head)

    def _next(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except InputError:
            raise
        except Exception as error:  # each decompressor has its own class of error
            raise InputError(f"{self._name}: damaged or cut short ({error}); fetch it again") from error

    def readable(self) -> bool:
        return True

    def peek(self, size: int = 0) -> bytes:
        return self.head[self._unread.tell() :]

    def read1(self, size: int = -1) -> bytes:
        return self._unread.read(size) or self._next(BLOCK_BYTES if size < 0 else size)

    def read(self, size: int | None = -1) -> bytes:
        pieces, wanted = [], -1 if size is None else size
        while wanted and (piece := self.read1(wanted)):
            pieces.append(piece)
            wanted -= len(piece)
        return b"".join(pieces)


class Source:
    """Use one of `stream`, `blocks`, `lines` and `text`, once. `head` and `opening` consume nothing."""

    def __init__(self, stream: BinaryIO, name: str, path: Path | None, encoding: str | None = None) -> None:
        peeked = _PeekedStream(stream, name, HEAD_BYTES)
        self.name = name
        self.path = path  # None for a stream
        self.head = peeked.head
        self.stream = cast(BinaryIO, peeked)
        self.deleted: list[str] = []  # a reader adds the ids of the records that its file withdraws
        self.given_encoding = encoding
        self.encoding = encoding or ("utf_16" if self.head.startswith(_UTF16_MARKS) else "utf_8")
        self.errors = "cp1252-or-strict" if self.encoding == "utf_8" and not encoding else "strict"
        self.in_folder = False  # found there, and not named by the user
        self.ends_within_line = self._has_warned = False
        self._line = 1  # on which the last of `chunks` ended
        self.units_set_aside: set[str] = set()
        self.tally = Tally()  # `read` puts the run's here

    @cached_property
    def stem(self) -> str:
        """What a document without an id takes one from. `read` makes it the path within the input."""
        return uncompressed_name(self.name).stem.encode(errors="replace").decode()

    def error(self, line: int | None, message: str) -> InputError:
        return InputError(f"{self.name}:{line}: {message}" if line else f"{self.name}: {message}")

    def set_aside(self, line: int | None, reason: str, count: int = 1, *, unit: str = "record") -> None:
        """Count and name what a reader leaves out. `reason` is a fixed phrase, such as "no text"."""
        if count:
            self.units_set_aside.add(unit)
        self.tally.set_aside(f"{self.name}:{line}" if line else self.name, reason, count, unit=unit)

    def warn_once(self, line: int | None, message: str) -> None:
        """Log the first doubt about a file, whose every record might raise it again."""
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("tagase").warning("%s", self.error(line, message))

    @contextmanager
    def at(self, line: int | None) -> Iterator[None]:
        """Put this place in front of an InputError from code that does not know the file."""
        try:
            yield
        except InputError as error:
            raise self.error(line, str(error)) from None

    @cached_property
    def opening(self) -> str:
        """The first few pages as text, with LF line ends and no byte order marks."""
        text = self._raw_opening
        text = text.replace("\r\n", "\n") if self._has_doubled_returns else text
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
        return _without_marks(text.removeprefix(_MARK))

    @cached_property
    def _has_doubled_returns(self) -> bool:
        return "\r" in self._raw_opening and _DOUBLED_RETURN in self._raw_opening

    @cached_property
    def _raw_opening(self) -> str:
        data = self.head[:OPENING_BYTES]
        text = data.decode(self.encoding, "replace")
        if "\ufffd" in text and not _is_binary(text):  # our handler would be called for most of its bytes
            text = data.decode(self.encoding, self.errors.replace("strict", "replace"))
        return text

    @property
    def is_binary(self) -> bool:
        return _is_binary(self.opening)

    def opening_lines(self) -> list[str]:
        """The whole lines of `opening`."""
        lines = self.opening.split("\n")
        return lines[:-1] if len(self.head) > OPENING_BYTES and len(lines) > 1 else lines

    def chunks(self, *, translate: bool = True, size: int = 0) -> Iterator[str]:
        """The text in pieces cut anywhere. Unless `translate` is off, lines are as in `opening`."""
        chunks = self._decoded(size, translate=translate and not self._has_doubled_returns)
        if translate and self._has_doubled_returns:
            rest = io.IncrementalNewlineDecoder(None, translate=True)
            chunks = (rest.decode(chunk.replace("\r\n", "\n"), final=not chunk) for chunk in chunks)
        opens_line = True
        for chunk in chunks:
            unmarked = chunk.removeprefix(_MARK) if opens_line else chunk
            yield _without_marks(unmarked) if translate else unmarked
            opens_line = translate and chunk.endswith("\n") if chunk else opens_line

    def _decoded(self, size: int, *, translate: bool) -> Iterator[str]:
        if self.is_binary:
            raise self.error(None, "this is not a text file; save it as UTF-8 text, or name its format")
        characters = codecs.getincrementaldecoder(self.encoding)(self.errors)
        decoder = io.IncrementalNewlineDecoder(characters, translate)
        data = b"start"
        while data:
            data = cast(io.BufferedIOBase, self.stream).read1(size or BLOCK_BYTES // 4)
            try:
                chunk = decoder.decode(data, final=not data)
            except UnicodeError as error:
                line = self._line + data.count(b"\n", 0, getattr(error, "start", 0))
                encoding = self.encoding.replace("_", "-")
                message = f"not valid {encoding} text; save it as UTF-8, or name its encoding"
                raise self.error(line, message) from None
            # Only in UTF-8, and where no line ends with CR alone, is counting the bytes enough.
            is_plain = self.encoding == "utf_8" and decoder.newlines in (None, "\n", "\r\n", ("\n", "\r\n"))
            self._line += count_of(b"\n", data) if is_plain else chunk.count("\n")
            yield chunk

    def blocks(self, *, translate: bool = True, separator: str = "\n") -> Iterator[tuple[int, str]]:
        """Large pieces that end with `separator` or the file, each with its first line's number."""
        held: list[str] = []
        line, size = 1, 0
        for chunk in self.chunks(translate=translate):
            before, found, after = chunk.rpartition(separator)
            if found:
                yield line, "".join([*held, before, found])
                line, held, size = self._line - after.count("\n"), [], 0
            held.append(after)
            size += len(after)
            self.check_size(size, line)
        if size:
            yield line, "".join(held)

    def line_runs(self) -> Iterator[tuple[int, list[str]]]:
        """Many lines at a time, without their ends, and the first one's number.

        A last line that has no end comes alone, once `ends_within_line` is set.
        """
        held: list[str] = []
        line, size = 1, 0
        for chunk in self.chunks():
            *lines, rest = (
                _long_lines(chunk) if self._line - line < len(chunk) // _LONG_LINE else chunk.split("\n")
            )
            if lines:
                lines[0] = "".join([*held, lines[0]])
                yield line, lines
                line, held, size = line + len(lines), [], 0
            held.append(rest)
            self.check_size(size := size + len(rest), line)
        if size:
            self.ends_within_line = True
            yield line, ["".join(held)]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text, without its line end."""
        return chain.from_iterable(enumerate(lines, line) for line, lines in self.line_runs())

    def text(self) -> str:
        """The whole text, with its line ends untouched."""
        chunks, size = [], 0
        for chunk in self.chunks(translate=False):
            chunks.append(chunk)
            size += len(chunk)
            if size > MAX_RECORD:
                raise self.error(
                    None,
                    f"the text is longer than {MAX_RECORD:,} characters, too long for one document; "
                    "split it, or read it with --unit paragraph or --unit line",
                )
        return "".join(chunks)

    def check_size(self, size: int, line: int | None) -> None:
        if size > MAX_RECORD:
            raise self.error(line, f"a record is longer than {MAX_RECORD:,} characters; split it")

    def check_parts(self, count: int, kind: str, line: int | None) -> None:
        if count > MAX_PARTS:
            raise self.error(line, f"a record has over {MAX_PARTS:,} {kind}; split it")


@contextmanager
def open_source(
    file: Path | BinaryIO, name: str, encoding: str | None = None, tally: Tally | None = None
) -> Iterator[Source]:
    """Open a file, or borrow a stream without closing it."""
    from xopen import xopen

    with ExitStack() as stack:
        try:
            stream = stack.enter_context(file.open("rb")) if isinstance(file, Path) else file
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}; check the path and its permissions") from error
        if not isinstance(stream, LivePipe):
            # The wrapper has no file name, so compression is told from the content alone.
            peeked = cast(BinaryIO, _PeekedStream(stream, name, 512))
            opened = xopen(peeked, "rb", threads=0)
            if opened is peeked and isinstance(file, Path) and stream.seekable():
                stream.seek(0)  # which spares a copy of the head
            else:
                stream = opened
        source = Source(stream, name, file if isinstance(file, Path) else None, encoding)
        source.tally = tally or source.tally
        yield source


@contextmanager
def seekable(source: Source) -> Iterator[IO[bytes]]:
    """The content as a file to jump about in, for formats whose index is at the end."""
    if source.path is not None and source.path.is_file():
        with source.path.open("rb") as file:
            if file.read(8) == source.head[:8]:  # it is not compressed
                file.seek(0)
                yield file
                return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(source.stream, copy)
        copy.seek(0)
        yield copy


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file, or pipe the text in")
    return sys.stdin.buffer
