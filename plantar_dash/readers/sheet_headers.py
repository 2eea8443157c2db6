"""Which of a file's tables list people, and what their columns are. What the shape leaves open is asked."""

from dataclasses import dataclass
from functools import cached_property, partial

from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import NeedsInput, Question
from plantar_dash.model.mapping import (
    KIND_QUESTION,
    SHEET_QUESTION,
    SHEET_ROLES,
    kind_question_for,
    parse_sheet_mapping,
)
from plantar_dash.readers import shape, ulcers
from plantar_dash.readers.feet import PARTICIPANT_NAMES
from plantar_dash.readers.headers import Header, aliases, find_header, spelling, split_unit
from plantar_dash.readers.mapped import NumberTable, find_numbers, number_tables
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Grid
from plantar_dash.readers.table_kind import PEOPLE as PEOPLE
from plantar_dash.readers.table_kind import RECORDING as RECORDING
from plantar_dash.readers.table_kind import TableShape
from plantar_dash.readers.times import TIME_NAMES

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
    row = header.grid.head[header.row]
    beside_id = "".join(row[header.roles.index("id") + 1 :][:1])
    if sum(map(bool, row)) >= max(3, len(numbers.names)) and not any(map(str.isdigit, beside_id)):
        return False  # It heads the numbers itself, and their first rows are sparse, as REDCap's are.
    names = {split_unit(name)[0] for name in row}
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


def _is_named_as_a_foot(source: Source) -> bool:
    """As P017_1_L is. A list of people's left feet can have such a name too, so it is only one sign."""
    label = label_from_path(source.path)
    return label.identity == "stated" and label.side is not None


def _kind_question(key: str, table: TableShape, alike: str) -> NeedsInput:
    """The likelier answer comes first."""
    options = {RECORDING: "A recording", PEOPLE: "A list of people"}
    if "id" in table.roles and (table.has_signs_of_people or not table.has_signs_of_samples):
        options = dict(reversed(options.items()))
    return NeedsInput(
        f"Is this table of {len(table.names)} columns a recording, or a list of people? Its rows could be "
        f"either. {alike} will be taken the same way.",
        Question(key, options),
    )


@dataclass(frozen=True)
class HeadedRows:
    """A table that may list people, judged by its first rows."""

    header: Header

    @property
    def names(self) -> list[str]:
        return self.header.grid.head[self.header.row]

    @cached_property
    def shape(self) -> TableShape:
        return TableShape(self.names, self.header.roles, self.header.grid.head[self.header.row + 1 :])

    @cached_property
    def numbers(self) -> NumberTable | None:
        return find_numbers(self.header.grid)

    def key(self, question: str) -> str:
        """Equal for tables with the same headings."""
        return question + fingerprint(" ".join(map(spelling, self.names)).rstrip().split(" "))[:8]

    @property
    def kind(self) -> str | None:
        """Only a table of numbers can be a recording."""
        could_be_listed = self.shape.has_signs_of_people or self.shape.is_numbered
        if "id" not in self.header.roles and could_be_listed and not self.numbers:
            return PEOPLE
        return self.shape.kind

    def kind_with(self, source: Source) -> str | None:
        """What staff have said of such tables outranks their shape. A saved mapping settles what that leaves open."""
        keys = [self.key(KIND_QUESTION), *([kind_question_for(self.numbers.key)] if self.numbers else [])]
        said = next((answer for key in keys if (answer := source.answers.get(key)) in (PEOPLE, RECORDING)), None)
        if said == RECORDING and not self.numbers:
            return self.kind or RECORDING
        if said != RECORDING and source.answers.get(self.key(SHEET_QUESTION)):
            return PEOPLE
        if said or not self.numbers:
            return said or self.kind
        if self.kind == PEOPLE and self.shape.is_long_and_numeric and _is_named_as_a_foot(source):
            return None
        if self.kind:
            return self.kind
        if _is_named_as_a_foot(source) and self.shape.could_be_a_foot_at_rest:
            return RECORDING
        return RECORDING if source.answers.get(self.numbers.key) else None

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
    tables = [table for table in tables if table.kind_with(source) == PEOPLE or table.numbers]
    if not tables:
        return []
    # The likeliest has the most known headings; among equals, a recording comes first.
    best = max(tables, key=lambda table: (len(set(table.header.roles) - {None}), table.kind == RECORDING))
    return [table for table in tables if table.key(SHEET_QUESTION) == best.key(SHEET_QUESTION)]


def headers(source: Source) -> list[Header]:
    """Of the tables that are known to list people."""
    found = (table.header_with(source) for table in possible_sheets(source) if table.kind_with(source) == PEOPLE)
    return [header for header in found if header]


def may_list_people(header: Header, source: Source) -> bool:
    """Of a table with the headings of a plain recording."""
    head = header.grid.head
    if not TableShape(head[header.row], header.roles, head[header.row + 1 :]).may_hide_people:
        return False
    return any(table.kind_with(source) != RECORDING for table in possible_sheets(source))


def _without_header(source: Source) -> tuple[str, TableShape] | None:
    """The question's key and the shape, for a table of numbers above which no headings were found."""
    table = next(iter(number_tables(source)), None)
    if table is None or any(sheet.header.grid is table.grid for sheet in possible_sheets(source)):
        return None
    rows = table.grid.head[table.first_row :]
    return kind_question_for(table.key), TableShape(table.names, [None] * len(table.names), rows)


def _kind_without_header(key: str, table: TableShape, source: Source) -> str | None:
    """A mapping settles nothing here, since it applies to every table with as many columns."""
    if table.kind:
        return table.kind
    if (answer := source.answers.get(key)) in (PEOPLE, RECORDING):
        return answer
    return RECORDING if _is_named_as_a_foot(source) and table.could_be_a_foot_at_rest else None


def is_list_without_header(source: Source) -> bool:
    found = _without_header(source)
    return found is not None and _kind_without_header(*found, source) == PEOPLE


def _columns_question(table: HeadedRows, problem: str) -> NeedsInput:
    return NeedsInput(
        f"This is a list of people, but {problem}. Say once what its columns are, and all sheets like it will be "
        "read that way.",
        Question(table.key(SHEET_QUESTION), {}),
    )


def open_question(source: Source) -> NeedsInput | None:
    tables = possible_sheets(source)
    for table in tables:
        kind = table.kind_with(source)
        if kind is None:
            return _kind_question(table.key(KIND_QUESTION), table.shape, "Tables with the same headings")
        if kind != PEOPLE:
            continue
        if not (header := table.header_with(source)):
            return _columns_question(table, "no heading is known as their ID")
        if rivals := header.rivals(SHEET_ROLES):
            return _columns_question(table, f"the columns “{rivals[0]}” and “{rivals[1]}” have the same meaning")
    if not tables and (found := _without_header(source)) and not _kind_without_header(*found, source):
        return _kind_question(*found, "Unclear tables with as many columns and no header")
    return None
