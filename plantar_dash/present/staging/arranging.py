"""A slide as shapes on a sheet. Tall feet stand beside the words, and everything else below them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plantar_dash.present import theme
from plantar_dash.present.slides import Slide
from plantar_dash.present.staging import bodies, pictures
from plantar_dash.present.staging.shapes import (
    HEIGHT_PX,
    Box,
    Lettering,
    PanelShape,
    Shape,
    TextShape,
    fitted,
    lowered,
    one_line_if_near,
    width_px,
)

_ROOM = Box(56, 34, 1168, 634)
_WORDS_BESIDE = replace(_ROOM, width=440)
_WORDS_AND_FACTS = replace(_ROOM, width=484)
_MOST_FACTS_BESIDE = 3
_FACT_BESIDE_PX = 128
_OPENING_PANEL = Box(0, 0, 536, HEIGHT_PX)
_PICTURES_BESIDE = Box(556, 34, 704, 634)
_FACTS_WIDTH_PX = 300
_SYNTHETIC_LABEL = Box(56, 682, 150, 26)
_DEEP = "#08404b"
COUNT_BOX = Box(1124, 685, 100, 20)


@dataclass(frozen=True)
class _Inks:
    topic: str
    title: str
    lines: str


_ON_PAPER = _Inks(theme.ACCENT, theme.INK, theme.MUTED)
_ON_DEEP = _Inks("#8fd8e0", theme.PAPER, "#d3e7ea")


@dataclass(frozen=True)
class Arrangement:
    """`shapes` are in the order in which they are drawn."""

    shapes: list[Shape]
    ground: str = theme.PAPER

    @property
    def faint_ink(self) -> str:
        return (_ON_DEEP if self.ground == _DEEP else _ON_PAPER).lines


def _heading(slide: Slide, room: Box, inks: _Inks, title_px: int, most_px: tuple[int, int]) -> list[TextShape]:
    """The topic, the title and the lines. `most_px` are the greatest heights of the last two."""
    topic_words = f"Appendix · {slide.topic}" if slide.appendix else slide.topic
    topic = fitted([topic_words], Lettering(19, inks.topic, bold=True), replace(room, height=24))
    title_room = replace(room, top=topic.box.bottom + title_px / 8, height=most_px[0])
    lettering = one_line_if_near(slide.title, Lettering(title_px, inks.title, bold=True, role="title"), room.width)
    title = fitted([slide.title], lettering, title_room)
    lines_room = replace(room, top=title.box.bottom + title_px / 5, height=most_px[1])
    small = Lettering(round(0.6 * title_px), inks.lines)
    joined = " ".join(slide.lines)
    share_a_line = all(line.endswith(".") for line in slide.lines) and width_px(joined, small) < room.width
    return [topic, title, fitted([joined] if share_a_line else slide.lines, small, lines_room)]


def _centred(shapes: Sequence[Shape]) -> list[Shape]:
    return lowered(shapes, (_ROOM.bottom - max(shape.box.bottom for shape in shapes)) / 2)


def _opening(slide: Slide) -> Arrangement:
    if not slide.pictures:
        return Arrangement([*_centred(_heading(slide, _ROOM.inset(48, 0), _ON_DEEP, 60, (300, 160)))], _DEEP)
    heading = _centred(_heading(slide, _WORDS_BESIDE, _ON_DEEP, 46, (350, 190)))
    return Arrangement([PanelShape(_OPENING_PANEL, _DEEP), *heading, *pictures.row(slide, _PICTURES_BESIDE)])


def _feet_beside_words(slide: Slide) -> Arrangement:
    row = pictures.row(slide, _PICTURES_BESIDE)
    if not slide.facts:
        return Arrangement([*_centred(_heading(slide, _WORDS_BESIDE, _ON_PAPER, 40, (310, 250))), *row])
    heading = _heading(slide, _WORDS_AND_FACTS, _ON_PAPER, 38, (184, 130))
    room = _WORDS_AND_FACTS.below(heading[-1].box.bottom + 24)
    room = replace(room, height=min(room.height, len(slide.facts) * _FACT_BESIDE_PX))
    return Arrangement([*_centred([*heading, *bodies.facts_in_column(slide.facts, room)]), *row])


def _body(slide: Slide, room: Box) -> list[Shape]:
    if not (slide.pictures or slide.table or slide.points):
        return bodies.facts_alone(slide.facts, room) if slide.facts else []
    facts = []
    if slide.facts:
        facts = bodies.facts_in_column(slide.facts, replace(room, width=_FACTS_WIDTH_PX))
        room = Box(room.left + _FACTS_WIDTH_PX + 32, room.top, room.width - _FACTS_WIDTH_PX - 32, room.height)
    if slide.pictures:
        return [*facts, *pictures.row(slide, room)]
    if slide.table:
        return [*facts, *bodies.table(slide.table, slide.text_columns, room)]
    text = fitted(slide.points, Lettering(30, role="points"), room)
    return [*facts, *lowered([text], (room.height - text.box.height) / 3)]


def _body_below_words(slide: Slide) -> Arrangement:
    heading = _heading(slide, _ROOM, _ON_PAPER, 36, (90, 80))
    if body := _body(slide, _ROOM.below(heading[-1].box.bottom + 18)):
        return Arrangement([*heading, *body])
    return Arrangement(_centred(_heading(slide, _ROOM.inset(48, 0), _ON_PAPER, 50, (260, 220))))


def _conclusion(slide: Slide) -> Arrangement:
    heading = _heading(slide, _ROOM, _ON_DEEP, 42, (108, 60))
    room = _ROOM.below(heading[-1].box.bottom + 30)
    room = replace(room, height=room.height - 36)  # Clear of the sheet's edges.
    points = fitted(slide.points, Lettering(30, _ON_DEEP.title, role="points"), room)
    return Arrangement(_centred([*heading, points]), _DEEP)


def _synthetic_label() -> list[Shape]:
    lettering = Lettering(16, "#4b2f8a", bold=True, align="center")
    return [
        PanelShape(_SYNTHETIC_LABEL, "#ebe5f7", 13),
        fitted(["Synthetic data"], lettering, _SYNTHETIC_LABEL.inset(0, 3)),
    ]


def arrange(slide: Slide) -> Arrangement:
    if slide.kind == "opening":
        arranged = _opening(slide)
    elif slide.kind == "conclusion" and not (slide.pictures or slide.table or slide.facts):
        arranged = _conclusion(slide)
    elif pictures.want_height(slide) and len(slide.facts) <= _MOST_FACTS_BESIDE:
        arranged = _feet_beside_words(slide)
    else:
        arranged = _body_below_words(slide)
    shapes = [shape for shape in arranged.shapes if not isinstance(shape, TextShape) or shape.paragraphs]
    return replace(arranged, shapes=shapes + (_synthetic_label() if slide.synthetic else []))
