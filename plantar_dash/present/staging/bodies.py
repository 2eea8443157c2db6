"""What a slide has beside its pictures or in their place: facts or a table."""

from collections.abc import Sequence
from dataclasses import replace

from plantar_dash.present import theme
from plantar_dash.present.document import Fact
from plantar_dash.present.staging.shapes import (
    CELL_PADDING_PX,
    PALE,
    Box,
    CellsShape,
    Lettering,
    PanelShape,
    Shape,
    fitted_alike,
    height_px,
    lowered,
    printable,
    width_px,
)
from plantar_dash.present.table import Cell, Table

# The ground and the ink.
_TONES = {
    "neutral": (PALE, theme.ACCENT),
    "success": ("#e0f2e8", "#14563a"),
    "warning": ("#fdf0d5", "#654300"),
    "danger": ("#fbe6e3", "#8a1f17"),
}
_CARD_GAP_PX = 16
_MOST_CARD_PX = 170
_TABLE_SIZES_PX = range(30, 9, -1)
_ROW_PADDING_PX = 14
_MOST_ROW_PX = 124


def _cards(facts: Sequence[Fact], cards: Sequence[Box], value_px: int, meaning_px: int) -> list[Shape]:
    rooms = [card.inset(22, 10) for card in cards]
    value_rooms = [replace(room, height=min(0.45 * room.height, 1.6 * value_px)) for room in rooms]
    values = fitted_alike([fact.value for fact in facts], Lettering(value_px, bold=True), value_rooms)
    meaning_rooms = [room.below(value.box.bottom + 2) for room, value in zip(rooms, values, strict=True)]
    meanings = fitted_alike([fact.meaning for fact in facts], Lettering(meaning_px), meaning_rooms)
    spares_px = [room.bottom - meaning.box.bottom for room, meaning in zip(rooms, meanings, strict=True)]
    if cards[0].top == cards[-1].top:
        spares_px = [min(spares_px)] * len(cards)  # Side by side, the values stand on one line.
    shapes: list[Shape] = []
    for fact, card, value, meaning, spare_px in zip(facts, cards, values, meanings, spares_px, strict=True):
        ground, ink = _TONES[fact.tone]
        coloured = replace(value, lettering=replace(value.lettering, colour=ink))
        shapes += [PanelShape(card, ground, 14), *lowered([coloured, meaning], spare_px / 2)]
    return shapes


def facts_in_column(facts: Sequence[Fact], room: Box) -> list[Shape]:
    column = room.middle(min(room.height, len(facts) * _MOST_CARD_PX))
    return _cards(facts, column.rows(len(facts), _CARD_GAP_PX), value_px=40, meaning_px=21)


def facts_alone(facts: Sequence[Fact], room: Box) -> list[Shape]:
    """Up to three stand side by side, and more in two rows."""
    bands = room.rows(2, _CARD_GAP_PX) if len(facts) > 3 else [room.middle(min(room.height, 400))]
    across = -(-len(facts) // len(bands))
    cards = [card for band in bands for card in band.columns(across, _CARD_GAP_PX)]
    return _cards(facts, cards[: len(facts)], value_px=64, meaning_px=28)


def _column_widths(rows: list[list[str]], lettering: Lettering, room_px: float) -> list[float]:
    """Each column has its longest word. The rest goes to those with the most to say, cells before headings."""
    least_px, wanted_px = [], []
    for heading, *cells in zip(*rows, strict=True):
        words = " ".join([heading, *cells]).split(" ")
        least_px.append(max(width_px(word, lettering) for word in words) + 2 * CELL_PADDING_PX)
        whole_px = max([0.6 * width_px(heading, lettering), *(width_px(cell, lettering) for cell in cells)])
        wanted_px.append(max(whole_px + 2 * CELL_PADDING_PX, least_px[-1]))
    if sum(wanted_px) <= room_px or sum(least_px) >= room_px:
        return [wanted * room_px / sum(wanted_px) for wanted in wanted_px]
    share = (room_px - sum(least_px)) / (sum(wanted_px) - sum(least_px))
    return [least + share * (wanted - least) for least, wanted in zip(least_px, wanted_px, strict=True)]


def _row_height(row: list[str], widths_px: list[float], lettering: Lettering) -> float:
    rooms_px = [max(width - 2 * CELL_PADDING_PX, 0) + 1 for width in widths_px]
    lines_px = [height_px([cell], lettering, room_px) for cell, room_px in zip(row, rooms_px, strict=True)]
    return max(lines_px) + _ROW_PADDING_PX


def table(content: Table, text_columns: int, room: Box) -> list[Shape]:
    """In the largest type that fits, with at most two lines in a cell unless that would be small."""
    given: list[Sequence[Cell]] = [content.columns, *content.rows]
    rows = [[printable("–" if cell is None else str(cell)) for cell in row] for row in given]
    for size_px in _TABLE_SIZES_PX:
        lettering = Lettering(size_px, bold=True)
        widths_px = _column_widths(rows, lettering, room.width)
        heights_px = [_row_height(row, widths_px, lettering) for row in rows]
        is_tidy = max(heights_px) < 3 * size_px + _ROW_PADDING_PX or size_px <= 20
        if sum(heights_px) <= room.height and is_tidy:
            break
    spare_px = max(min(room.height, _MOST_ROW_PX * len(rows)) - sum(heights_px), 0)
    heights_px = [height + spare_px / len(rows) for height in heights_px]
    return [CellsShape(room.middle(sum(heights_px)), rows, widths_px, heights_px, size_px, text_columns)]
