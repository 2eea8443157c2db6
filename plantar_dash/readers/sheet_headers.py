"""Which of a file's tables list people, and what their columns are. What the shape leaves open is asked."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest

from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import NeedsInput, Question
from plantar_dash.model.mapping import KIND_QUESTION, SHEET_QUESTION, parse_sheet_mapping
from plantar_dash.readers import shape, ulcers
from plantar_dash.readers.feet import PARTICIPANT_NAMES
from plantar_dash.readers.headers import Header, aliases, find_header, spelling, split_unit
from plantar_dash.readers.mapped import find_numbers, number_tables
from plantar_dash.readers.plain import TIME_NAMES
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Grid

PEOPLE = "people"
RECORDING = "recording"
_DETAILS = aliases(
    {
        "group": "group cohort gruppe",
        "sex": "sex gender geschlecht",
        "age_years": "age ageyears alter",
        "height_cm": "height bodyheight heightcm grösse groesse körpergrösse koerpergroesse",
        "weight_kg": "weight bodyweight bodymass mass weightkg gewicht körpergewicht koerpergewicht",
        "risk_category": "riskcategory iwgdf iwgdfrisk iwgdfcategory iwgdfriskcategory risikokategorie",
        "ulcer_history": "ulcerhistory previousulcer",
        "amputation": "amputation",
    }
)
# Each gives the ID only where no earlier one does: beside that, it is often the hospital's or a database's number.
ID_HEADINGS = [
    aliases({"id": names})
    for names in (
        PARTICIPANT_NAMES,
        "probandenid probandennr probandennummer teilnehmerid studienid patientenid identifiant",
        "subjectnumber subjectno participantnumber participantno teilnehmer",
        "recordid",
    )
]
_PATIENT_WORDS = ("patient", "patients", "volunteer", "volunteers")


def _role_of(roles: dict[str, str], name: str) -> str | None:
    return roles.get(name) or ulcers.role_of(name)


def is_thermogram_workbook(header: Header) -> bool:
    """Its second header row names the angiosomes."""
    return any({"LCA", "MPA", "TCI"} <= set(row) for row in header.grid.head[header.row + 1 : header.row + 2])


def _is_a_row_of_data(header: Header) -> bool:
    """Under headings that are not known, a row with the group "patient" looks like a header with an ID column."""
    place = header.roles.index("id")
    cells = [spelling(cell) for row in header.grid.head[header.row :] for cell in row[place : place + 1]]
    groups = [cell for cell in cells if cell in (*_PATIENT_WORDS, "control", "kontrolle")]
    return cells[0] in _PATIENT_WORDS and len(groups) > max(1, len(cells) / 2)


def _stands_above_a_recording(header: Header) -> bool:
    """A recording in an unknown layout can name its participant above its own header."""
    numbers = None if is_thermogram_workbook(header) else find_numbers(header.grid)
    if numbers is None or numbers.header_row == header.row:
        return False
    names = {split_unit(name)[0] for name in header.grid.head[header.row]}
    lists_files = bool(names & {"file", "trial"}) and not names & set(TIME_NAMES.split())
    return not lists_files and len(set(header.roles) - {"id", None}) <= 1


def _header_with_ids(grid: Grid) -> Header | None:
    for ids in ID_HEADINGS:
        header = find_header(grid, partial(_role_of, _DETAILS | ids))
        if header and "id" in header.roles and not _is_a_row_of_data(header):
            return None if _stands_above_a_recording(header) else header
    return None


def _header_without_ids(grid: Grid) -> Header | None:
    """Of the wide rows above the first numbers, the first with the most known headings."""
    width = max((sum(map(bool, row)) for row in grid.head), default=0)
    found = []
    for index, row in enumerate(grid.head[:-1]):
        if sum(map(bool, row)) > max(1, width / 2):
            if any(map(shape.is_number, row)):
                break
            found.append(Header(grid, index, [_role_of(_DETAILS, split_unit(cell)[0]) for cell in row]))
    return max(found, key=lambda header: len(set(header.roles) - {None}), default=None)


@dataclass(frozen=True)
class HeadedRows:
    """A table that may list people, judged by its first rows."""

    header: Header

    @property
    def names(self) -> list[str]:
        return self.header.grid.head[self.header.row]

    @cached_property
    def columns(self) -> list[list[str]]:
        rows = [row for row in self.header.grid.head[self.header.row + 1 :] if any(row)]
        return [[row[index] if index < len(row) else "" for row in rows] for index in range(len(self.names))]

    def key(self, question: str) -> str:
        """Equal for tables with the same headings."""
        return question + fingerprint(" ".join(map(spelling, self.names)).rstrip().split(" "))[:8]

    @property
    def _ids(self) -> list[str] | None:
        roles = self.header.roles
        return shape.stated(self.columns[roles.index("id")]) if "id" in roles else None

    @property
    def _has_details(self) -> bool:
        return bool(set(self.header.roles) - {"id", None})

    @property
    def _names_people(self) -> bool:
        ids = self._ids or []
        are_named = len(set(ids)) > 1 and shape.has_few_rows_each(ids) and not any(map(shape.is_number, ids))
        if are_named and not shape.is_clock(ids):
            return True
        named = zip(self.names, self.columns, strict=True)
        files = [cells for name, cells in named if spelling(name).startswith("file")]
        lists_their_files = bool(ids) and any(map(shape.has_few_rows_each, files))
        return lists_their_files or any(map(shape.is_list_of_codes, self.columns))

    @cached_property
    def kind(self) -> str | None:
        """None where the rows could be either."""
        named = zip(self.names, self.columns, strict=True)
        times = [cells for name, cells in named if split_unit(name)[0] in TIME_NAMES.split()]
        has_time = bool(times)
        has_clock = any(map(shape.is_clock, self.columns)) or any(map(shape.counts_from_zero, times))
        has_wave = any(map(shape.is_wave, self.columns))
        if self._names_people and not (has_clock and has_wave):
            return PEOPLE if self._has_details or not has_time else None
        if has_clock or has_wave:
            return None if self._has_details or self._names_people else RECORDING
        if not any(self.header.roles) and all(map(shape.has_fractions, self.columns)):
            return RECORDING  # No column could hold IDs.
        if has_time and not self._has_details:
            return None
        if self._ids is None:
            is_numbered = len(set(self.columns[0])) > 1 and all(map(str.isdecimal, self.columns[0]))
            return PEOPLE if (self._has_details or is_numbered) and not find_numbers(self.header.grid) else None
        if len(self._ids) < shape.MANY_ROWS:
            return PEOPLE
        return PEOPLE if self._has_details and shape.has_few_rows_each(self._ids) else None

    def kind_with(self, source: Source) -> str | None:
        """What staff have said of such tables outranks their shape. A table without numbers is no recording."""
        if source.answers.get(self.key(SHEET_QUESTION)):
            return PEOPLE
        if (answer := source.answers.get(self.key(KIND_QUESTION))) in (PEOPLE, RECORDING):
            return answer
        if self.kind is None and (numbers := find_numbers(self.header.grid)) and source.answers.get(numbers.key):
            return RECORDING
        if self.kind != PEOPLE and self._ids is not None and not self._has_a_column_of_numbers:
            return PEOPLE
        return self.kind

    @property
    def _has_a_column_of_numbers(self) -> bool:
        others = (cells for role, cells in zip(self.header.roles, self.columns, strict=True) if role != "id")
        return any(cell.lstrip("+-−.,")[:1].isdigit() for cells in others for cell in cells)

    def header_with(self, source: Source) -> Header | None:
        """Under the saved mapping, if there is one. None while the column of IDs is not known."""
        mapping = parse_sheet_mapping(source.answers.get(self.key(SHEET_QUESTION), ""), len(self.names))
        roles = [None if role in mapping else role for role in self.header.roles]
        for role, number in mapping.items():
            if number:
                roles[number - 1] = role
        return Header(self.header.grid, self.header.row, roles) if "id" in roles else None


def possible_sheets(source: Source) -> list[HeadedRows]:
    """Beside a known sheet or a recording, a workbook's other tables are notes, codes or contacts."""
    keyed = [HeadedRows(header) for header in map(_header_with_ids, source.grids) if header]
    if keyed:
        return keyed
    tables = [HeadedRows(header) for header in map(_header_without_ids, source.grids) if header]
    tables = [table for table in tables if table.kind_with(source) == PEOPLE or find_numbers(table.header.grid)]
    if not tables:
        return []
    # The likeliest has the most known headings; among equals, a recording comes first.
    best = max(tables, key=lambda table: (len(set(table.header.roles) - {None}), table.kind == RECORDING))
    return [table for table in tables if table.key(SHEET_QUESTION) == best.key(SHEET_QUESTION)]


def headers(source: Source) -> list[Header]:
    """Of the tables that are known to list people."""
    found = (table.header_with(source) for table in possible_sheets(source) if table.kind_with(source) == PEOPLE)
    return [header for header in found if header]


def is_list_without_header(source: Source) -> bool:
    """The mapping of a recording with as many columns would otherwise apply to it."""
    table = next(iter(number_tables(source)), None)
    if table is None or table.header_row is not None:
        return False
    columns = list(zip_longest(*filter(any, table.grid.head[table.first_row :]), fillvalue=""))
    has_samples = any(shape.is_clock(cells) or shape.is_wave(cells) for cells in columns)
    return not has_samples and any(map(shape.is_list_of_codes, columns))


def open_question(source: Source) -> NeedsInput | None:
    for table in possible_sheets(source):
        kind = table.kind_with(source)
        if kind is None:
            return NeedsInput(
                f"Is this table of {len(table.names)} columns a recording, or a list of people? Its rows could be "
                "either. Tables with the same headings will be taken the same way.",
                Question(table.key(KIND_QUESTION), {RECORDING: "A recording", PEOPLE: "A list of people"}),
            )
        if kind == PEOPLE and not table.header_with(source):
            return NeedsInput(
                "This is a list of people, but no heading is known as their ID. Say once what its columns are, and "
                "all sheets like it will be read that way.",
                Question(table.key(SHEET_QUESTION), {}),
            )
    return None
