"""The account of a run: whatever went in was read, was set aside for a reason, or failed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

# Counts are exact. Only the examples are limited, so that a tally of any run is small.
MOST_PLACES = 3
MOST_REASONS = 50
MOST_FAILURES = 20

# The reasons that a run acts on.
MENTION_TABLE = "a table of mentions that tagase wrote"
UNKNOWN_FORMAT = "in no format that tagase reads"


@dataclass
class Omission:
    """Everything of one kind that was set aside for one reason."""

    unit: str
    reason: str
    count: int = 0
    places: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        more = ", ..." if self.count > len(self.places) == MOST_PLACES else ""
        places = f": {', '.join(self.places)}{more}" if self.places else ""
        return f"set aside {self.count:,} {self.unit}{'s' * (self.count != 1)} ({self.reason}){places}"


@dataclass
class Tally:
    """Counts what was read, was set aside and failed. `str` gives the totals, and tallies can be added.

    Attributes:
        files_read: The number of files that were read.
        records_read: The number of records that became documents.
        files_failed: The number of files that could not be read to their end.
    """

    files_read: int = 0
    records_read: int = 0
    files_failed: int = 0
    failures: list[str] = field(default_factory=list)  # the first messages
    omissions: list[Omission] = field(default_factory=list)

    @property
    def files_set_aside(self) -> int:
        """The number of files that were left out for a reason."""
        return sum(omission.count for omission in self.omissions if omission.unit == "file")

    @property
    def records_set_aside(self) -> int:
        """The number of records that were left out for a reason."""
        return sum(omission.count for omission in self.omissions if omission.unit == "record")

    def set_aside(self, place: str | None, reason: str, count: int = 1, *, unit: str = "record") -> None:
        """`reason` is a phrase that is the same for all of its kind, and `unit` a singular noun."""
        if count:
            self._note(unit, reason, count, [place] if place else [])

    def fail(self, message: str) -> None:
        """Count a file that could not be read to its end."""
        self.files_failed += 1
        if len(self.failures) < MOST_FAILURES:
            self.failures.append(message)

    def has(self, reason: str) -> bool:
        return any(omission.reason == reason for omission in self.omissions)

    def _note(self, unit: str, reason: str, count: int, places: Iterable[str]) -> None:
        omission = self._find(unit, reason)
        if omission is None and len(self.omissions) >= MOST_REASONS:
            reason = "other reasons"
            omission = self._find(unit, reason)
        if omission is None:
            omission = Omission(unit, reason)
            self.omissions.append(omission)
        omission.count += count
        if len(omission.places) < MOST_PLACES:
            omission.places = list(dict.fromkeys([*omission.places, *places]))[:MOST_PLACES]

    def _find(self, unit: str, reason: str) -> Omission | None:
        for omission in self.omissions:
            if omission.reason == reason and omission.unit == unit:
                return omission
        return None

    def __iadd__(self, other: "Tally") -> "Tally":
        self.files_read += other.files_read
        self.records_read += other.records_read
        self.files_failed += other.files_failed
        self.failures = (self.failures + other.failures)[:MOST_FAILURES]
        for omission in other.omissions:
            self._note(omission.unit, omission.reason, omission.count, omission.places)
        return self

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally()
        total += self
        total += other
        return total

    def __str__(self) -> str:
        return (
            f"files: {self.files_read:,} read, {self.files_set_aside:,} set aside, "
            f"{self.files_failed:,} failed; "
            f"records: {self.records_read:,} read, {self.records_set_aside:,} set aside"
        )

    def details(self) -> list[str]:
        """A line for each reason to set something aside, and then for each failure."""
        unlisted = self.files_failed - len(self.failures)
        return [
            *map(str, self.omissions),
            *self.failures,
            *[f"and {unlisted:,} more failed"] * bool(unlisted),
        ]
