"""What the user needs to map a table or a file's markers, held or stored: their names, and a first guess."""

from contextlib import suppress
from dataclasses import dataclass

from plantar_dash.model.content import Content
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.layouts import STANDARD, Region
from plantar_dash.model.mapping import LAST_ANSWER, MAPPING_QUESTION, SHEET_QUESTION, TableMapping
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.model.wording import count
from plantar_dash.pipeline.importing import waiting_files
from plantar_dash.pipeline.stored_readings import answers_for, form_of
from plantar_dash.readers import alphabets, open_source, read_file
from plantar_dash.readers.headers import split_unit
from plantar_dash.readers.mapped import ANY_MAPPING, NumberTable, given_mapping, number_tables, parse_mapping
from plantar_dash.readers.plain import column_role
from plantar_dash.readers.sheet_headers import possible_sheets
from plantar_dash.readers.source import Contents
from plantar_dash.readers.sway import sites
from plantar_dash.study import outcomes, stored_files
from plantar_dash.study.store import Study

_QUICK_BYTES = 10_000_000


@dataclass(frozen=True)
class HeldTable:
    """Per column: its name, the unit in its heading, and what its name suggests that it is.

    A table that is already stored has its `present` mapping.
    """

    files: list[Outcome]
    names: list[str]
    units: list[str]
    guesses: list[str | Region | None]
    preview: list[list[str]]
    present: TableMapping | None = None
    mapping_key: str = ""
    is_alphabet_in_doubt: bool = False


@dataclass(frozen=True)
class HeldMarkers:
    files: list[Outcome]
    names: tuple[str, ...]
    guesses: sites.Sites


def _held(study: Study, outcome_id: int, *kinds: str) -> tuple[list[Outcome], str, Content]:
    for group in waiting_files(study):
        if group[0].id == outcome_id and (question := group[0].question) and question.key.startswith(kinds):
            return group, question.key, stored_files.original(study, str(group[0].sha256))
    files, key, data = form_of(study, outcome_id, kinds)
    return outcomes.with_folders(study, files), key, data


def held_table(study: Study, outcome_id: int) -> HeldTable:
    group, _, data = _held(study, outcome_id, MAPPING_QUESTION)
    source = open_source(group[0].path, data, answers_for(study, outcome_id))
    table = number_tables(source)[0]
    spellings, units = zip(*map(split_unit, table.names), strict=True)
    regions = {region.name: region for region in STANDARD.regions}
    guesses = [regions.get(role or "", role) for role in map(column_role, spellings)]
    doubt = alphabets.could_read_otherwise(source, table.names)
    return HeldTable(group, table.names, list(units), guesses, table.preview, given_mapping(source), table.key, doubt)


def held_sheet(study: Study, outcome_id: int) -> HeldTable:
    """Its guesses follow the present mapping. Only a table of numbers has a `mapping_key`."""
    group, key, data = _held(study, outcome_id, SHEET_QUESTION)
    source = open_source(group[0].path, data, answers_for(study, outcome_id))
    sheet = next(one for one in possible_sheets(source) if one.key(SHEET_QUESTION) == key)
    header = sheet.header_with(source) or sheet.header
    names = [name or f"Column {number}" for number, name in enumerate(sheet.names, 1)]
    preview = NumberTable(header.grid, header.row, header.row + 1, names).preview
    units = [split_unit(name)[1] for name in names]
    mapping_key = sheet.numbers.key if sheet.numbers else ""
    doubt = alphabets.could_read_otherwise(source, names)
    return HeldTable(group, names, units, [*header.roles], preview, None, mapping_key, doubt)


def held_markers(study: Study, outcome_id: int) -> HeldMarkers:
    group, key, data = _held(study, outcome_id, MARKERS_QUESTION)
    answers = answers_for(study, outcome_id)
    names = read_file(group[0].path, data, answers, as_filed=True)[1].recordings[0].layout.points
    answer = answers.get(key, "")
    return HeldMarkers(group, names, sites.from_answer(answer, names) if ":" in answer else sites.guess(names))


def read_with(study: Study, outcome_id: int, answer: str, *, only_if_quick: bool = False) -> Contents | None:
    """The first of the files under an answer that is not saved. None if it would be slow to read."""
    group, key, data = _held(study, outcome_id, MAPPING_QUESTION, MARKERS_QUESTION, SHEET_QUESTION)
    if only_if_quick and len(open_source(group[0].path, data).content) > _QUICK_BYTES:
        return None
    answers = answers_for(study, outcome_id)
    answers.pop(ANY_MAPPING, None)  # It would outrank the form's.
    answers[key] = answer
    try:
        return read_file(group[0].path, data, answers)[1]
    except NeedsInput:
        raise
    except Refused as refusal:
        raise Refused(f"{group[0].file}: {refusal}") from None


def try_mapping(study: Study, outcome_id: int, answer: str) -> None:
    """Refuse a mapping that fails on the very file it was made for, while the user can still mend it."""
    with suppress(NeedsInput):  # The mapping works, and the import will ask its next question.
        read_with(study, outcome_id, answer)


def saved_answers(study: Study) -> dict[str, str]:
    """Each standing answer in words, by its question's key."""

    def words(key: str, answer: str) -> str:
        if key.startswith(MARKERS_QUESTION):
            return f"markers for {count(answer.count(':'), 'site')} of the body"
        if key.startswith(SHEET_QUESTION):
            used = [pair for pair in answer.split(",") if not pair.endswith(":0")]
            return f"columns of a participant sheet: {', '.join(used).replace('_', ' ').replace(':', ' in ')}"
        if not key.startswith(MAPPING_QUESTION):
            return f"{' '.join(key.split('-')[:2])}: {answer.replace('-', ' ')}"
        mapping = parse_mapping(answer)
        return f"mapping “{mapping.device}”, {len(mapping.sensors)} sensors"

    answers = outcomes.answers(study)
    return {key: words(key, answer) for key, answer in answers.items() if not key.startswith(LAST_ANSWER)}
