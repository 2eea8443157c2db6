"""Files or a study as a dataset."""

import json
import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, unread_outcomes
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.mapping import SHEET_QUESTION, kind_question_for
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.model.wording import count
from plantar_dash.pipeline import columns
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.older_times import read_older_times
from plantar_dash.pipeline.opening import open_as_found, split_older_recordings
from plantar_dash.readers.batch import files_under
from plantar_dash.readers.mapped import ANY_MAPPING, parse_mapping
from plantar_dash.study import recordings
from plantar_dash.study.catalogue import CATALOGUE
from plantar_dash.study.memory import MemoryStudy
from plantar_dash.study.store import Study

FilePath: TypeAlias = str | os.PathLike[str]
_MOST_NAMED = 5


class UnreadFilesWarning(UserWarning):
    """Some files were refused or wait for an answer. `Dataset.unread` lists them all."""


def _path(parameter: str, given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or given == "":
        raise checks.invalid(parameter, "the path of a file or folder", given)
    return Path(given).expanduser()


def _files(paths: Iterable[object]) -> list[tuple[str, Path]]:
    places = [_path("paths", path) for given in paths for path in checks.several(given)]
    if not places:
        raise checks.InvalidParameter("paths must name at least one file or folder.")
    files = []
    for place in places:
        if not place.exists():
            raise Refused(f"There is no file or folder {place}. Check the path.")
        found = files_under([place])
        if not found:
            raise Refused(f"There are no files in {place}. Check the path.")
        files += found
    for _, file in files:
        if file.name == CATALOGUE:  # Its originals would be read without its withdrawals and corrections.
            raise Refused(f"{file.parent} is a study. Use open_study for it, or give paths that leave it out.")
    return files


def _mapping_text(mapping: FilePath | Mapping[str, Any]) -> str:
    if isinstance(mapping, Mapping):
        return json.dumps(dict(mapping))
    path = _path("mapping", mapping)
    if not path.is_file():
        raise checks.invalid("mapping", "a dict, or the path of a JSON file that exists", str(path))
    return path.read_text(encoding="utf-8-sig")


def _answers(answers: Mapping[str, str] | None, mapping: FilePath | Mapping[str, Any] | None) -> dict[str, str]:
    if not isinstance(answers, Mapping | None):
        raise checks.invalid("answers", "a dict from question to answer", answers)
    given = {key: checks.text(f"answers[{key!r}]", answer) for key, answer in (answers or {}).items()}
    if mapping is not None:
        given[ANY_MAPPING] = to_json(parse_mapping(_mapping_text(mapping)))
    return given


def _why_unread(outcome: Outcome) -> str:
    words = f"{outcome.path}: {outcome.reason}"
    if outcome.question is None:
        return words
    if outcome.question.key.startswith(MARKERS_QUESTION):
        return f"{words} Name its markers in `answers`, under the key {outcome.question.key!r}."
    if outcome.question.key.startswith(SHEET_QUESTION):
        return f"{words} Number its columns from 1, as in answers={{{outcome.question.key!r}: 'id:1,weight_kg:4'}}."
    if not outcome.question.options:
        as_people = {kind_question_for(outcome.question.key): "people"}
        return f"{words} Say what its columns are in `mapping`. If it lists people, give answers={as_people}."
    options = " or ".join(map(repr, outcome.question.options))
    return f"{words} Give answers={{{outcome.question.key!r}: {options}}}."


def _unread_words(unread: list[Outcome]) -> str:
    lines = [f"{count(len(unread), 'file')} could not be read:"]
    lines += map(_why_unread, unread[:_MOST_NAMED])
    if len(unread) > _MOST_NAMED:
        lines.append(f"And {len(unread) - _MOST_NAMED:,} more.")
    return "\n  ".join(lines)


def read(
    *paths: FilePath | Iterable[FilePath],
    answers: Mapping[str, str] | None = None,
    mapping: FilePath | Mapping[str, Any] | None = None,
    admit: str | Iterable[str] = (),
    hold_back: str | Iterable[str] = (),
) -> Dataset:
    """Read recordings and participant sheets into memory, as the command `import` would. Nothing is stored.

    Parameters
    ----------
    *paths : path or list of paths
        Files, folders and zip archives, in any of the formats of docs/formats.md.
    answers : dict of str to str, optional
        Answers to what a file leaves open, such as its unit. `Dataset.unread` has each question and its options.
    mapping : dict or path, optional
        How to read tables of no known format, or a JSON file that says so.
    admit : str or list of str, optional
        Headings of a sheet's columns to take although they could identify somebody.
    hold_back : str or list of str, optional
        Headings of a sheet's columns to leave out.

    Returns
    -------
    Dataset

    Raises
    ------
    Refused
        If a path does not exist, or no file at all could be read.

    Warns
    -----
    UnreadFilesWarning
        If some files were refused or wait for an answer. Every result lists them again in `left_out`.
    """
    files = _files(paths)
    given = _answers(answers, mapping)
    admitted = checks.texts("admit", admit)
    held_back = checks.texts("hold_back", hold_back)

    study = MemoryStudy()
    for heading in admitted:
        columns.admit(study, heading)
    for heading in held_back:
        columns.hold_back(study, heading)
    outcomes = import_files(study, files, given)

    unread = unread_outcomes(study)
    if not any(outcome.status == "imported" for outcome in outcomes):
        raise Refused(_unread_words(unread or outcomes))
    for heading in columns.in_no_sheet(study, [*admitted, *held_back]):
        raise checks.invalid("admit" if heading in admitted else "hold_back", "a heading in a sheet", heading)
    if unread:
        warnings.warn(_unread_words(unread), UnreadFilesWarning, stacklevel=2)
    return Dataset(lambda: study, outcomes)


def _copy_in_memory(source: Study) -> MemoryStudy:
    copy = MemoryStudy(source)
    if recordings.without_bouts(copy):  # What an earlier release cached does not know of bouts.
        copy.features_from = None
    read_older_times(copy)
    split_older_recordings(copy)
    return copy


def open_study(folder: FilePath) -> Dataset:
    """Open a study, with its corrections, exclusions, held-back columns and withdrawals.

    The study is only read. Results stay in memory, so the dashboard shows its users what it showed before.

    Parameters
    ----------
    folder : path
        The study's folder, of this version or an earlier one. The dashboard may have it open.

    Returns
    -------
    Dataset

    Raises
    ------
    Refused
        If there is no study in the folder, or it is damaged.

    Warns
    -----
    UnreadFilesWarning
        If files that were uploaded to it have been refused or wait for an answer.
    """
    source = open_as_found(_path("folder", folder))
    current_copy = partial(source.until_written, "copy in memory", partial(_copy_in_memory, source))
    dataset = Dataset(current_copy)
    weakref.finalize(dataset, source.close)
    if unread := unread_outcomes(current_copy()):
        words = f"{count(len(unread), 'file')} in this study could not be read. See .unread, and the Upload page."
        warnings.warn(words, UnreadFilesWarning, stacklevel=2)
    return dataset
