"""Entities from lists of offsets, which is several times faster than making an object for each."""

from collections.abc import Sequence

from tagase.document.layers import Entities


def entities_of(
    text: str,
    starts: Sequence[int],
    ends: Sequence[int],
    labels: Sequence[str],
    scores: Sequence[float | None] | None = None,
    identifiers: Sequence[str | None] | None = None,
    fragments: Sequence[tuple[tuple[int, int], ...]] | None = None,
    names: Sequence[str | None] = (),
) -> Entities:
    """The layer, in order of offset. The caller has checked the offsets against the text."""
    columns: dict[str, Sequence[object]] = {"label": labels}
    if scores is not None:
        columns["score"] = scores
    if identifiers is not None:
        columns["identifier"] = identifiers
    if fragments is not None:
        columns["fragments"] = fragments
    if any(names):
        columns["name"] = names
    return Entities.from_lists(text, starts, ends, columns)
