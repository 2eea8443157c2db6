"""The feet in the files of one walk."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from plantar_dash.model.content import Content, sha256_of
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.file_names import file_names
from plantar_dash.model.recording import Label, Recording
from plantar_dash.numerics.footprints import separate_feet
from plantar_dash.readers import read_file
from plantar_dash.readers.answers import ConsultedAnswers
from plantar_dash.readers.batch import list_items
from plantar_dash.readers.source import Contents

MOST_FILES = 12
_ELSEWHERE = "Import it as an ordinary file, on the Upload page."


@dataclass(frozen=True, eq=False)
class WalkFile:
    path: str
    data: Content
    sha256: str
    format: str
    read_with: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class WalkFoot:
    file: WalkFile
    recording: Recording
    is_blank: bool = False
    file_name: str = ""

    @property
    def label(self) -> Label:
        return self.recording.label


def _require_one_walker(contents: Contents) -> None:
    if not contents.recordings or any(one.kind != "pressure" for one in contents.recordings):
        raise Refused(f"This is not a recording of pressure. {_ELSEWHERE}")
    if not all(one.layout.in_shoe for one in contents.recordings):
        raise Refused(f"This is from a pressure plate, not from an insole. {_ELSEWHERE}")
    if len({one.label.key for one in contents.recordings}) > 1:
        raise Refused(f"This holds recordings of several people. {_ELSEWHERE}")
    if len({(one.label.session, one.label.footwear) for one in contents.recordings}) > 1:
        raise Refused(f"This holds several sessions or kinds of footwear. {_ELSEWHERE}")


def _feet_in(path: str, data: Content, answers: Mapping[str, str]) -> list[WalkFoot]:
    consulted = ConsultedAnswers(answers)
    file_format, contents = read_file(path, data, consulted, may_compress=True)
    _require_one_walker(contents)
    file = WalkFile(path, data, sha256_of(data), file_format, consulted.used)
    feet = [WalkFoot(file, foot) for whole in contents.recordings for foot, _ in separate_feet(whole)]
    return feet + [WalkFoot(file, foot, is_blank=True) for foot in contents.blank]


def _about(name: str, refusal: Refused) -> Refused:
    if not isinstance(refusal, NeedsInput):
        return Refused(f"{name}: {refusal}")
    if refusal.question.options:
        return NeedsInput(f"{name}: {refusal}", refusal.question)
    return Refused(
        f"{name}: This table's columns are not known yet. Name the file after the participant, add it on the Upload "
        "page and say there what its columns are. Later walks of that kind can then have any name."
    )


def read_feet(
    files: Iterable[tuple[str, Path]], answers: Mapping[str, str], open_archives: ExitStack
) -> list[WalkFoot]:
    """Earliest first. A file that was given twice counts once. The files can be stored while `open_archives` lasts."""
    loads = [(item.path, item.load) for item in list_items(files, open_archives) if item.load]
    if not loads:
        raise Refused("There is no recording among these files. Choose the walk's file.")
    if len(loads) > MOST_FILES:
        raise Refused(f"One walk has at most {MOST_FILES} files. Add larger batches on the Upload page.")
    names = file_names(path for path, _ in loads)
    feet_by_file: dict[str, list[WalkFoot]] = {}
    for path, load in loads:
        try:
            feet = [replace(foot, file_name=names[path]) for foot in _feet_in(path, load(), answers)]
        except Refused as refusal:
            raise _about(names[path], refusal) from None
        feet_by_file.setdefault(feet[0].file.sha256, feet)
    feet = [foot for own in feet_by_file.values() for foot in own]
    if len({foot.label.date for foot in feet} - {None}) > 1:
        raise Refused("These recordings are of different days. Add one walk at a time.")
    if len({(foot.recording.layout.device, foot.recording.unit) for foot in feet}) > 1:
        raise Refused("These recordings are from different devices, or in different units. Add one walk at a time.")
    return sorted(feet, key=lambda foot: (foot.label.time or "", foot.file.path))
