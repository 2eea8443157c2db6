"""The things that a slide is made of, each with its place in pixels of a 1280 by 720 sheet."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from plantar_dash.present import theme

WIDTH_PX, HEIGHT_PX = 1280, 720
LINE_HEIGHT = 1.25
BULLET_INDENT_EM = 1.1
BULLET_GAP_EM = 0.7
CELL_PADDING_PX = 14
PALE = "#f1f5f6"

_LEAST_SIZE_PX = 10
_LEAST_SHRUNK = 0.86
_NO_BREAK_SPACE = "\u00a0"
_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=(kPa|°C|cm²?|mm|kg)(?!\w))")
_BOLD_WIDENING = 1.03
# Inter's widths, which are a little over Arial's.
_LETTERS_BY_WIDTH_EM = {
    0.25: "ijl",
    0.28: _NO_BREAK_SPACE + " I.,:;'’!|",
    0.34: "t",
    0.38: "fr()/",
    0.45: "1-“”",
    0.55: "skvxyzaJL",
    0.59: "cehnouEF",
    0.66: "BKPRSTXYZ",
    0.84: "wмшыю",
    0.9: "mMжщ",
    1.0: "W%→ЖШЩЫЮ",
}
_WIDTHS_EM = {letter: width for width, letters in _LETTERS_BY_WIDTH_EM.items() for letter in letters}


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def below(self, top: float) -> "Box":
        return replace(self, top=top, height=self.bottom - top)

    def inset(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)

    def middle(self, height: float) -> "Box":
        return self.inset(0, (self.height - height) / 2)

    def columns(self, count: int, gap: float) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [replace(self, left=self.left + i * (width + gap), width=width) for i in range(count)]

    def rows(self, count: int, gap: float) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / count
        return [replace(self, top=self.top + i * (height + gap), height=height) for i in range(count)]


@dataclass(frozen=True)
class Lettering:
    """`size_px` is the most that it may have."""

    size_px: int
    colour: str = theme.INK
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    role: Literal["title", "points", "text"] = "text"


@dataclass(frozen=True)
class TextShape:
    box: Box
    paragraphs: Sequence[str]
    lettering: Lettering


@dataclass(frozen=True)
class PanelShape:
    box: Box
    colour: str
    radius_px: float = 0


@dataclass(frozen=True)
class FigureShape:
    """The figure is drawn smaller than its box and enlarged by `zoom`, so that type, lines and markers all grow."""

    box: Box
    figure: theme.Figure
    zoom: float
    description: str


@dataclass(frozen=True)
class CellsShape:
    """The first of `rows` is the heading."""

    box: Box
    rows: list[list[str]]
    widths_px: list[float]
    heights_px: list[float]
    size_px: int
    text_columns: int


Shape: TypeAlias = TextShape | PanelShape | FigureShape | CellsShape


def printable(words: str) -> str:
    """On one line, and without the characters that XML cannot hold."""
    kept = (" " if unicodedata.category(letter) in ("Cc", "Cs", "Cn", "Zl", "Zp") else letter for letter in words)
    return " ".join(filter(None, "".join(kept).split(" ")))


def _letter_em(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 1.0
    return _WIDTHS_EM.get(letter, 0.75 if letter.isupper() else 0.62)


def width_px(words: str, lettering: Lettering) -> float:
    return sum(map(_letter_em, words)) * lettering.size_px * (_BOLD_WIDENING if lettering.bold else 1)


def _line_count(words: str, lettering: Lettering, room_px: float) -> int:
    count = 1
    used_px = 0.0
    for word in words.split(" "):
        word_px = width_px(word, lettering)
        if used_px and used_px + word_px > room_px:
            count += 1
            used_px = 0.0
        breaks, rest_px = divmod(word_px, room_px)
        count += int(breaks)
        used_px += rest_px + width_px(" ", lettering)
    return count


def height_px(paragraphs: Sequence[str], lettering: Lettering, room_px: float) -> float:
    gaps_em = 0.0
    if lettering.role == "points":
        room_px -= BULLET_INDENT_EM * lettering.size_px
        gaps_em = BULLET_GAP_EM * (len(paragraphs) - 1)
    lines = sum(_line_count(words, lettering, room_px) for words in paragraphs)
    return (lines * LINE_HEIGHT + gaps_em) * lettering.size_px


def fitted(paragraphs: Sequence[str], lettering: Lettering, room: Box) -> TextShape:
    """At the top of `room`, as large as fits without breaking a word. Its box is as high as its lines."""
    paragraphs = [_BEFORE_A_UNIT.sub(_NO_BREAK_SPACE, printable(words)) for words in paragraphs if words]
    longest = max(" ".join(paragraphs).split(" "), key=len)
    while lettering.size_px > _LEAST_SIZE_PX and (
        height_px(paragraphs, lettering, room.width) > room.height or width_px(longest, lettering) > room.width
    ):
        lettering = replace(lettering, size_px=lettering.size_px - 1)
    return TextShape(replace(room, height=height_px(paragraphs, lettering, room.width)), paragraphs, lettering)


def one_line_if_near(words: str, lettering: Lettering, room_px: float) -> Lettering:
    """Slightly smaller type is better than a second line with one word on it."""
    size_px = int(lettering.size_px * room_px / (width_px(printable(words), lettering) + 1))
    is_near = _LEAST_SHRUNK * lettering.size_px <= size_px < lettering.size_px
    return replace(lettering, size_px=size_px) if is_near else lettering


def fitted_alike(texts: Sequence[str], lettering: Lettering, rooms: Sequence[Box]) -> list[TextShape]:
    """Neighbours share the size of the one that is shortest of room."""
    pairs = list(zip(texts, rooms, strict=True))
    size_px = min(fitted([words], lettering, room).lettering.size_px for words, room in pairs)
    return [fitted([words], replace(lettering, size_px=size_px), room) for words, room in pairs]


def lowered(shapes: Sequence[Shape], by_px: float) -> list[Shape]:
    return [replace(shape, box=replace(shape.box, top=shape.box.top + by_px)) for shape in shapes]
