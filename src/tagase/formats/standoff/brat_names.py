"""Which files make up a brat document, when any of them may be compressed or named in capitals."""

import os
from collections.abc import Container
from functools import lru_cache

from tagase.formats.registry import COMPRESSIONS, FORMATS, name_parts

TEXT = ".txt"
ANNOTATIONS = FORMATS["brat"].extensions
_ANNOTATION_ENDINGS = tuple(one + compression for one in ANNOTATIONS for compression in ("", *COMPRESSIONS))


def extension_of(path: str) -> str:
    return _parts(path)[1].lower()


def annotation_files(path: str, names: Container[str] | None = None) -> list[str]:
    """Those of the document that this file belongs to, among `names` or else on disk."""
    return _partners(path, ANNOTATIONS, names)


def text_file(path: str) -> str:
    """The text of a file of annotations, or the name that it would have."""
    return next(iter(_partners(path, (TEXT,), None)), _parts(path)[0] + TEXT)


def is_paired(name: str, names: Container[str]) -> bool:
    """Whether this is a file of annotations that is read with a text among `names`."""
    return name.lower().endswith(_ANNOTATION_ENDINGS) and any(
        name in annotation_files(text, names) for text in _partners(name, (TEXT,), names)
    )


def shown_as(partner: str, name: str) -> str:
    """What messages call the partner of the file that they call `name`."""
    return _parts(name)[0] + "".join(_parts(partner)[1:])


@lru_cache(maxsize=8)
def _parts(path: str) -> tuple[str, str, str]:
    """The path up to its extension, the extension, and that of its compression."""
    stem, extension = name_parts(path)
    cut = len(path) - len(os.path.basename(path)) + len(stem)
    return path[:cut], extension, path[cut + len(extension) :]


def _partners(path: str, extensions: tuple[str, ...], names: Container[str] | None) -> list[str]:
    stem, own, compression = _parts(path)
    found = []
    for extension in extensions:
        for spelling in _spellings(extension, own.isupper(), compression):
            file = stem + spelling
            # `access` is much quicker than `isfile` to say no.
            if (os.access(file, os.F_OK) and os.path.isfile(file)) if names is None else file in names:
                found.append(file)
                break
    return found


@lru_cache(maxsize=64)
def _spellings(extension: str, in_capitals: bool, compression: str) -> tuple[str, ...]:
    """The likest first. Every plain text tries them all, so the case or the compression differs, not both."""
    alike, other = (extension.upper(), extension) if in_capitals else (extension, extension.upper())
    return tuple(
        dict.fromkeys(
            [alike + compression, other + compression, alike, *(alike + one for one in COMPRESSIONS)]
        )
    )
