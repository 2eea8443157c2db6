"""Tables with spaces between their values, where a space may also stand inside a heading."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from statistics import mode

_NUMBER = re.compile(r"[-+−]?\d+,\d+(e[-+]?\d+)?|[-+−\d.e:]+|nan?", re.IGNORECASE)
# A unit in brackets stays with its heading. "Sub Frame" is one of Vicon's columns.
_CELL = re.compile(r'"[^"]*"|Sub Frame|\S*\w [\[(][^\])]*[\])]|\S+')
_OTHER_SEPARATOR = re.compile(r"[\t;|]|(?<!\d),|,(?!\d)|,\S*,|\.\d*,|,\d*\.")
_STAMP = re.compile(r"(?<!\S)(\d{1,4}[-./]\d\d?[-./]\d{1,4} \d\d?:\d\d\S*)")
_WIDE_GAP = re.compile(r"\s*\t\s*| {2,}")
_BRACKETED_HEADING = re.compile(r"(?:# *)?time(?= +[^ \[])|[^\s\]][^\]]*\]", re.IGNORECASE)
_SPACES_PER_TAB = (1, 2, 3, 4, 8)
_TAB_STOPS = (8, 4)
_MOST_TRAILING_TABS = 2


def _cells(line: str) -> list[str]:
    """Empty for a line that has another separator."""
    line = line.strip()
    if " " not in line or _OTHER_SEPARATOR.search(re.sub(r'"[^"]*"', "", line)):
        return []
    return _CELL.findall(line)


def _is_numeric(cells: list[str]) -> bool:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells) / 2


def table_width(lines: Sequence[str]) -> int:
    """The number of columns, or 0 unless most lines are numbers between spaces or all have equally many words."""
    rows = [_cells(line) for line in lines if line.strip()]
    widths = [len(cells) for cells in rows if _is_numeric(cells)]
    if len(widths) > len(rows) / 2:
        return mode(widths)
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    # Two words may be one cell, as in "Participant ID" above "P 01".
    return len(rows[0]) if is_even and len(rows[0]) > 2 else 0


def _has_whole_stamps(lines: Sequence[str], width: int) -> bool:
    """Whether a date and the time after it are one cell: the header then has one word fewer than the rows."""
    first = next((i for i, line in enumerate(lines) if _STAMP.search(line) and len(_cells(line)) == width), 0)
    return first > 0 and len(_cells(lines[first - 1])) == width - 1


def _head_line(line: str, width: int) -> str:
    """Where the wider gaps alone give one cell for each column, single spaces belong to the headings."""
    cells = _WIDE_GAP.split(line.strip())
    if len(cells) != width:
        cells = _CELL.findall(line)
    return " ".join(f'"{cell}"' if " " in cell and '"' not in cell else cell for cell in cells) + "\n"


def single_spaced(text: str, head_lines: Sequence[str], width: int) -> str:
    """The text with one space between cells, and quotes round a heading that has one inside."""
    *whole_lines, _ = head_lines  # The last may be only the start of a line.
    rest = re.sub(r"[ \t]+", " ", text[sum(map(len, whole_lines)) :])
    rest = re.sub(r"(?<![^\r\n]) | (?![^\r\n])", "", rest)
    head = [_head_line(line, width) for line in whole_lines]
    text = "".join(head) + rest
    return _STAMP.sub(r'"\1"', text) if _has_whole_stamps(head, width) else text


def bracketed_headings(line: str) -> list[str]:
    """Where each heading but the time ends with its unit in brackets, spaces within it do no harm."""
    return _BRACKETED_HEADING.findall(line)


def _cells_at_stops(line: str, stop: int) -> list[str]:
    """As an editor expands tabs: each gap reaches to a multiple of `stop`."""

    def tabs(gap: re.Match[str]) -> str:
        return gap[0] if gap.end() % stop else "\t" * (gap.end() // stop - gap.start() // stop)

    return re.sub(" +", tabs, line).split("\t")


def _is_whole_row(cells: list[str], width: int) -> bool:
    fits = width <= len(cells) <= width + _MOST_TRAILING_TABS and not any(cells[width:])
    return fits and " " not in "".join(cells)


def with_tabs(lines: Sequence[str], width: int) -> list[str] | None:
    """Rows of numbers with their tabs back, or None where the spaces do not show which cells are empty."""
    ways: list[Callable[[str], list[str]]] = [str.split]
    ways += [partial(str.split, sep=" " * spaces) for spaces in _SPACES_PER_TAB]
    ways += [partial(_cells_at_stops, stop=stop) for stop in _TAB_STOPS]
    for cells_of in ways:
        if all(_is_whole_row(cells_of(line), width) for line in lines if line.strip()):
            return ["\t".join(cells_of(line)) for line in lines]
    return None
