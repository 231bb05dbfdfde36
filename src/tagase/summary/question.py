"""What a user asks of a summary."""

from typing import NamedTuple

from tagase.layers.ignoring import IgnoreList


class Question(NamedTuple):
    labels: list[str]  # none means all
    pair: list[str]  # two labels, or none
    about: str | None
    ignored: IgnoreList
    orthologues: bool
    by_year: bool
    rank: str  # a column of the pairs
    evidence: int
    min_score: float
    min_documents: int
    top: int | None

    @property
    def counted(self) -> list[str]:
        """The labels whose mentions count, or none for all. The subject of `about` may have any label."""
        return self.pair or (self.labels if self.about is None else [])

    @property
    def is_of_pairs(self) -> bool:
        return bool(self.pair) or self.about is not None
