"""Reading one file for an import, before anything is stored."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field

from plantar_dash.model.content import Content, sha256_of
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, Recording
from plantar_dash.pipeline.describing import describe_all
from plantar_dash.pipeline.progress import report_fault
from plantar_dash.readers import read_file
from plantar_dash.readers.answers import ConsultedAnswers
from plantar_dash.readers.batch import Item
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.readers.source import Contents
from plantar_dash.study import trials
from plantar_dash.study.store import Study


@dataclass
class ParsedFile:
    """A file that has been read, or else its `problem`."""

    item: Item
    data: Content = b""
    sha256: str | None = None
    format: str = ""
    contents: Contents = field(default_factory=Contents)
    feet: list[tuple[Entry, Recording]] = field(default_factory=list)
    problem: Refused | None = None
    repaired: bool = False
    read_with: dict[str, str] = field(default_factory=dict)


def parse(item: Item, answers: Mapping[str, str]) -> ParsedFile:
    parsed = ParsedFile(item)
    try:
        if item.load:
            parsed.data = item.load()
            parsed.sha256 = sha256_of(parsed.data)
            consulted = ConsultedAnswers(answers)
            parsed.read_with = consulted.used  # Filled while reading, so also up to a question.
            parsed.format, parsed.contents = read_file(item.path, parsed.data, consulted, may_compress=True)
            if parsed.contents.mapping_key and ANY_MAPPING in parsed.read_with:
                parsed.read_with[parsed.contents.mapping_key] = parsed.read_with.pop(ANY_MAPPING)
            parsed.feet = describe_all(parsed.contents.recordings, item.path)
    except Refused as refusal:
        traceback.clear_frames(refusal.__traceback__)  # They hold the samples so far, and a large file open.
        parsed.problem = refusal
    except Exception as error:  # One file must never stop the batch.
        parsed.problem = Refused(report_fault(error))
    return parsed


def people_in(study: Study, parsed: ParsedFile) -> tuple[str, ...]:
    keys = {trials.labelled(study, entry).label.key for entry, _ in parsed.feet}
    keys |= {key for key, _ in parsed.contents.participant_rows}
    return tuple(sorted(keys))
