"""From the paths that a user gives to the files that are read, each once and under a name of its own."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tagase.errors import InputError
from tagase.formats.registry import COMPRESSIONS, format_of_name, name_parts
from tagase.formats.standoff.brat_names import ANNOTATIONS, TEXT, extension_of, is_paired
from tagase.formats.tally import Tally

PathName = str | os.PathLike[str]

_HIDDEN = (".", "~$", "__MACOSX")
# The last kinds are what Spark and Dask leave beside the parts of a table.
_NOTES = re.compile(
    r"(?i)((readme|licen[cs]e|copying)(\.\w+)?|.*\.(conf|md5)"
    r"|_(success|(common_)?metadata|(started|committed)_\d+))"
    f"({'|'.join(map(re.escape, COMPRESSIONS))})?"
)
_BATCH_SETTINGS = os.path.join(".tagase", "settings.json")


class InputFile(NamedTuple):
    """A file to read. A dead link or a closed folder is one too, so that it fails when it is opened."""

    path: Path
    name: str  # as messages show it
    stem: str  # the path within the input, from which a record without an id takes one
    in_folder: bool = False  # found there, and not named by the user
    article: Path | None = None  # the one JATS article of its folder, whose supplement it may be
    alone: bool = False  # the only file of the run


def find_files(
    paths: Iterable[PathName], format: str | None = None, tally: Tally | None = None
) -> list[InputFile]:
    """The files at some paths, in order. What is passed over on the way is counted in `tally`."""
    search = _FileSearch(format, tally or Tally())
    names = [os.fspath(path) for path in paths]
    given = set(names)
    files = [file for name in names if not is_paired(name, given) for file in search.files_at(name)]
    return [files[0]._replace(alone=True)] if len(files) == 1 else _with_distinct_stems(files)


def files_of_archive(folder: str, archive: InputFile, format: str | None, tally: Tally) -> list[InputFile]:
    """The files of an unpacked archive, with the stems that they had in the folder that was packed."""
    name, tops = archive.name, [top for top in os.listdir(folder) if not top.startswith(_HIDDEN)]
    if len(tops) == 1 and os.path.isdir(top := os.path.join(folder, tops[0])):
        for hidden in set(os.listdir(folder)).difference(tops):
            tally.set_aside(os.path.join(name, hidden), "hidden", unit=_unit(os.path.join(folder, hidden)))
        folder, name = top, os.path.join(name, tops[0])
    within = "" if archive.alone else f"{archive.stem.removesuffix('.tar')}/"
    return _with_distinct_stems(list(_FileSearch(format, tally).files_in(folder, name, within)))


def files_at(path: PathName, format: str | None = None) -> list[InputFile]:
    """The files at a path, in order, with any output of `tagase batch`. A brat document is its text."""
    return _FileSearch(format, Tally(), with_output=True).files_at(os.fspath(path))


def input_files(path: PathName, format: str | None = None) -> list[Path]:
    return [file.path for file in files_at(path, format)]


def stem_of(name: str) -> str:
    """A file's name without its folder and extensions."""
    return name_parts(name)[0]


def is_archive_name(name: PathName) -> bool:
    return name_parts(name)[1].lower() in (".tar", ".tgz", ".zip")


class _FileSearch:
    def __init__(self, format: str | None, tally: Tally, *, with_output: bool = False) -> None:
        self._format, self._tally, self._with_output = format, tally, with_output
        self._seen: set[str] = set()  # real paths

    def files_at(self, path: str) -> list[InputFile]:
        if not os.path.exists(path):
            raise InputError(f"{path}: no such file or folder; check the path")
        unit = _unit(path)
        if not self._is_new(os.path.realpath(path), path, unit):
            return []
        if unit == "file":
            return [InputFile(Path(path), path, stem_of(path))]
        before = len(self._seen)
        files = list(self.files_in(path, path, ""))
        if not files and before == 1:
            raise InputError(f"{path}: found no files to read in this folder; check the path")
        return files

    def files_in(self, root: str, name: str, within: str) -> Iterator[InputFile]:
        """A folder's files in name order, and then those of each subfolder."""
        pending = [(root, os.path.realpath(root), name, within)]
        while pending:
            folder, real_folder, name, within = pending.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError:
                yield InputFile(Path(folder), name, within, in_folder=True)
                continue
            names = {entry.name for entry in entries}
            articles = [entry.path for entry in entries if entry.name.endswith(".nxml")]
            article = Path(articles[0]) if len(articles) == 1 else None
            subfolders = []
            for entry in entries:
                shown, real = os.path.join(name, entry.name), os.path.join(real_folder, entry.name)
                real = os.path.realpath(real) if entry.is_symlink() else real
                unit = _unit(entry) if entry.is_symlink() or entry.is_dir() else "file"
                if is_paired(entry.name, names):
                    continue
                if reason := self._reason_to_pass(entry, unit, real, real_folder):
                    self._tally.set_aside(shown, reason, unit=unit)
                elif not self._is_new(real, shown, unit):
                    continue
                elif unit == "folder":
                    subfolders.append((entry.path, real, shown, f"{within}{entry.name}/"))
                else:
                    beside = None if entry.name.endswith(".nxml") else article
                    yield InputFile(Path(entry.path), shown, within + stem_of(entry.name), True, beside)
            pending += reversed(subfolders)

    def _reason_to_pass(self, entry: os.DirEntry[str], unit: str, real: str, real_folder: str) -> str | None:
        if entry.name.startswith(_HIDDEN):
            return "hidden"
        if unit == "folder":
            if entry.is_symlink() and Path(real_folder).is_relative_to(real):
                return "a link to a folder that holds it"
            if not self._with_output and os.path.exists(os.path.join(entry.path, _BATCH_SETTINGS)):
                return "the output of tagase batch"
        elif _NOTES.fullmatch(entry.name):
            return "a note about the other files"
        elif not entry.is_file(follow_symlinks=False) and os.path.exists(entry) and not entry.is_file():
            return "a pipe or device"
        elif self._format == "brat" and extension_of(entry.name) not in (TEXT, *ANNOTATIONS):
            return None if is_archive_name(entry.name) else "not brat"
        return None

    def _is_new(self, real: str, shown: str, unit: str) -> bool:
        if real in self._seen:
            self._tally.set_aside(shown, "already among the inputs", unit=unit)
            return False
        self._seen.add(real)
        return True


def _unit(path: PathName) -> str:
    return "folder" if os.path.isdir(path) else "file"


def _with_distinct_stems(files: list[InputFile]) -> list[InputFile]:
    """Where two files would give the same ids, each takes its path as given, and then its extension too."""
    for with_extension in (False, True):
        if len({file.stem for file in files}) == len(files):
            break
        claims = [_ids_claimed(file) for file in files]
        counts = Counter(claims)
        files = [
            file._replace(stem=_long_stem(file.name, with_extension)) if claim and counts[claim] > 1 else file
            for file, claim in zip(files, claims, strict=True)
        ]
    return files


def _ids_claimed(file: InputFile) -> tuple[str, str] | None:
    """A text takes the bare stem, records add a number, members a path, and a figure takes nothing."""
    named = format_of_name(file.name)
    if is_archive_name(file.name):
        return file.stem.removesuffix(".tar"), "members"
    if named and named.readable:
        return file.stem, "text" if named.name in ("text", "brat") else "records"
    return None if file.in_folder and name_parts(file.name)[1] else (file.stem, "text")


def _long_stem(name: str, with_extension: bool) -> str:
    path = Path(name)
    return (path if with_extension else path.with_name(stem_of(name))).as_posix()
