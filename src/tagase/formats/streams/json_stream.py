"""JSON read a record at a time, in flat memory: JSON Lines, an array, or an array inside an object."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from tagase.errors import InputError
from tagase.formats.streams.source import BLOCK_BYTES, HEAD_BYTES, MAX_RECORD, Source

_SPACE = re.compile(r"[ \t\n]*")
_OPENING = 1000  # characters
_decode = json.JSONDecoder().raw_decode


def json_records(source: Source, *containers: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with its line. One with an array under a key in `containers` gives way to its items."""
    cursor = _Cursor(source)
    while cursor.peek():
        yield from cursor.whole_lines(containers)
        if not cursor.peek():
            break
        for _ in cursor.items("]") if cursor.peek() == "[" else [None]:
            yield from cursor.unwrapped(containers) if containers else [cursor.record()]


class _Cursor:
    """orjson parses the records that fill a line. `json` parses the rest, and NaN, which orjson refuses.

    ijson could walk the arrays, but is three times slower on annotations and knows neither NaN nor lines.
    """

    def __init__(self, source: Source) -> None:
        self.source, self.chunks = source, source.chunks(size=BLOCK_BYTES)
        self.text, self.at, self.line = "", 0, 1
        self._read_on = self._tried = 0  # lines: doing either twice on one could take quadratic time

    def _move(self, to: int) -> None:
        if (first := self.text.find("\n", self.at, to)) >= 0:  # which is far quicker than counting
            self.line += self.text.count("\n", first, to)
        self.at = to

    def _fill(self) -> bool:
        """At least double the unread text, which keeps the retries on a long record linear."""
        rest, added, size = self.text[self.at :], [], 0
        self.source.check_size(len(rest), self.line)
        self.source.check_parts(rest.count("[") + rest.count("{"), "opening brackets", self.line)
        is_one_line = "\n" not in rest
        # What is this long is a full text, which would else be parsed in vain several times.
        wanted = max(len(rest), HEAD_BYTES if len(rest) > BLOCK_BYTES // 2 else 0)
        for chunk in self.chunks:
            added.append(chunk)
            size += len(chunk)
            # The end of a record's first line may be its end, and a live pipe then sends no more.
            if size > min(wanted, MAX_RECORD - len(rest)) or (is_one_line and "\n" in chunk):
                break
        self.text, self.at = "".join([rest, *added]), 0
        return size > 0

    def _malformed(self, reason: str) -> InputError:
        return self.source.error(
            self.line, f"malformed or cut-off JSON ({reason}); mend or remove the record"
        )

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        if (found := self.text[self.at : self.at + 1]) not in " \t\n":
            return found
        while True:
            self._move(_SPACE.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self._fill():
                return self.text[self.at : self.at + 1]

    def _line_end(self) -> int:
        """Where the line ends in the text at hand, or -1. One that a chunk has plainly cut is read on."""
        end = self.text.find("\n", self.at)
        if end < 0 and self._read_on < self.line and self.at < len(self.text) and self.text[-1] not in "}] ":
            self._read_on = self.line
            self._fill()
            return self.text.find("\n")
        return end

    def whole_lines(self, containers: tuple[str, ...]) -> Iterator[tuple[int, dict[str, Any]]]:
        """The records ahead, for as long as each is one line."""
        while (end := self._line_end()) >= 0:
            line = self.text[self.at : end]
            if containers and any(f'"{key}"' in line[:_OPENING] for key in containers):
                return  # before a whole collection is parsed in vain
            record = _object_in(line)
            if record is None or (containers and not record.keys().isdisjoint(containers)):
                return
            yield self.line, record
            self.at, self.line = end + 1, self.line + 1

    def _take(self, characters: str) -> str:
        found = self.peek()
        if not found or found not in characters:
            raise self._malformed(f"expected {' or '.join(map(repr, characters))}")
        self.at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decode(self.text, self.at)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self.text) - 20 or error.msg.startswith("Unterminated")
                is_cut &= self.text.find("\n", error.pos) < 0  # no token spans two lines
                line = self.line + self.text.count("\n", self.at, error.pos)
                if not (is_cut and self._fill()):
                    place = f" on line {line}" if line > self.line else ""
                    raise self._malformed(re.sub(" (starting )?at$", "", error.msg).lower() + place) from None
            except (RecursionError, ValueError):
                raise self._malformed("nesting or a number is far too long") from None
            else:
                size = end - self.at
                # A number near the end of the text may go on in the next chunk.
                if not (isinstance(value, int | float) and end > len(self.text) - 3 and self._fill()):
                    self._move(self.at + size)
                    return value

    def items(self, closer: str) -> Iterator[None]:
        """Stop before each item of the array or object that opens here."""
        self.at += 1
        if self.peek() == closer:
            self.at += 1
            return
        yield
        while self._take("," + closer) == ",":
            yield

    def _expect_object(self) -> int:
        if self.peek() != "{":
            raise self._malformed('expected an object, such as {"text": "…"}')
        return self.line

    def record(self) -> tuple[int, dict[str, Any]]:
        return self._expect_object(), self.value()

    def _item(self) -> tuple[int, dict[str, Any]]:
        """A record in an array, where it often has a line to itself."""
        if (line := self._expect_object()) != self._tried:
            self._tried, end = line, self._line_end()
            rest = self.text[self.at : max(end - self.text.endswith(",", 0, end), 0)]
            if rest.endswith("}") and (record := _object_in(rest)) is not None:
                self.at += len(rest)
                return line, record
        return self.record()

    def unwrapped(self, containers: tuple[str, ...]) -> Iterator[tuple[int, dict[str, Any]]]:
        line, fields, is_container = self._expect_object(), {}, False
        for _ in self.items("}"):
            if self.peek() != '"':
                raise self._malformed("expected a key")
            key = self.value()
            self._take(":")
            if key in containers and self.peek() == "[":
                is_container, self._tried = True, self.line
                yield from (self._item() for _ in self.items("]"))
            else:
                fields[key] = self.value()
        if not is_container:
            yield line, fields


def _object_in(line: str) -> dict[str, Any] | None:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    # orjson makes a float of a whole number of over 64 bits.
    return record if type(record) is dict and type(record.get("id")) is not float else None


def json_bytes(value: Any) -> bytes:
    try:
        return orjson.dumps(value, str, orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        # orjson refuses lone surrogates, huge integers and keys that are not strings, which JSON can escape.
        return json.dumps(value, default=str, separators=(",", ":")).encode()
