"""A deck as a PowerPoint file, in which everything but the figures can be edited."""

import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Emu

from plantar_dash.present import theme
from plantar_dash.present.slides import Deck, Slide
from plantar_dash.present.staging.arranging import COUNT_BOX, arrange
from plantar_dash.present.staging.shapes import (
    BULLET_GAP_EM,
    CELL_PADDING_PX,
    HEIGHT_PX,
    PALE,
    WIDTH_PX,
    Box,
    CellsShape,
    FigureShape,
    Lettering,
    PanelShape,
    TextShape,
    printable,
)

_FONT = "Arial"  # A lecture room's computer has it.
_EMU_PER_PX = 9525
_TITLE_AND_CONTENT, _TITLE_ONLY = 1, 5
_LONGEST_PROPERTY = 255
_NUMBER_FIELD_ID = "{C1FF6DA9-008F-8B48-92A6-B652298478BF}"  # Any GUID will do.
_ALIGNMENTS = {"left": PP_ALIGN.LEFT, "center": PP_ALIGN.CENTER, "right": PP_ALIGN.RIGHT}


def _emu(px: float) -> Emu:
    return Emu(round(px * _EMU_PER_PX))


def _place(box: Box) -> list[Emu]:
    return [_emu(px) for px in (box.left, box.top, box.width, box.height)]


def _paint(fill: Any, colour: str) -> None:
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(colour[1:])


def _write(frame: Any, paragraphs: Sequence[str], lettering: Lettering) -> None:
    frame.text = "\n".join(paragraphs)
    for number, paragraph in enumerate(frame.paragraphs):
        paragraph.alignment = _ALIGNMENTS[lettering.align]
        is_spaced = number and lettering.role == "points"
        paragraph.space_before = _emu(BULLET_GAP_EM * lettering.size_px if is_spaced else 0)
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.name = _FONT
            font.size = _emu(lettering.size_px)
            font.bold = lettering.bold
            _paint(font.fill, lettering.colour)


def _add_text(page: Any, text: TextShape) -> None:
    if text.lettering.role == "text":
        shape = page.shapes.add_textbox(*_place(text.box))
    else:
        shape = page.shapes.title if text.lettering.role == "title" else page.placeholders[1]
        shape.left, shape.top, shape.width, shape.height = _place(text.box)
        page.shapes.element.append(shape.element)  # In front of the panels, and in the order of reading.
    frame = shape.text_frame
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    _write(frame, text.paragraphs, text.lettering)


def _add_panel(page: Any, panel: PanelShape) -> None:
    shape = page.shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *_place(panel.box))
    shape.adjustments[0] = panel.radius_px / min(panel.box.width, panel.box.height)
    _paint(shape.fill, panel.colour)
    shape.line.fill.background()
    shape.shadow.inherit = False
    shape.element.xpath("p:style/a:effectRef")[0].set("idx", "0")  # LibreOffice would still draw the theme's shadow.


def _add_figure(page: Any, figure: FigureShape, png: bytes) -> None:
    picture = page.shapes.add_picture(io.BytesIO(png), *_place(figure.box))
    picture.element.xpath("p:nvPicPr/p:cNvPr")[0].set("descr", figure.description)


def _add_table(page: Any, content: CellsShape) -> None:
    table = page.shapes.add_table(len(content.rows), len(content.widths_px), *_place(content.box)).table
    for column, width_px in zip(table.columns, content.widths_px, strict=True):
        column.width = _emu(width_px)
    for number, (row, texts, height_px) in enumerate(zip(table.rows, content.rows, content.heights_px, strict=True)):
        row.height = _emu(height_px)
        is_heading = number == 0
        ground = theme.ACCENT if is_heading else (PALE, theme.PAPER)[number % 2]
        ink = theme.PAPER if is_heading else theme.INK
        for place, (cell, words) in enumerate(zip(row.cells, texts, strict=True)):
            _paint(cell.fill, ground)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_left = cell.margin_right = _emu(CELL_PADDING_PX)
            is_text = place < content.text_columns
            _write(
                cell.text_frame, [words], Lettering(content.size_px, ink, is_heading, "left" if is_text else "right")
            )


def _add_number(page: Any, number: int, ink: str) -> None:
    """A field, so that it follows when the presenter moves the slide."""
    frame = page.shapes.add_textbox(*_place(COUNT_BOX)).text_frame
    frame.word_wrap = True
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    _write(frame, [str(number)], Lettering(16, ink, align="right"))
    (run,) = page.shapes[-1].element.xpath(".//a:r")
    run.tag = qn("a:fld")
    run.attrib.update({"id": _NUMBER_FIELD_ID, "type": "slidenum"})


def _add_slide(file: Any, slide: Slide, pngs: Iterator[bytes]) -> None:
    arranged = arrange(slide)
    has_points = any(isinstance(one, TextShape) and one.lettering.role == "points" for one in arranged.shapes)
    page = file.slides.add_slide(file.slide_layouts[_TITLE_AND_CONTENT if has_points else _TITLE_ONLY])
    _paint(page.background.fill, arranged.ground)
    for shape in arranged.shapes:
        match shape:
            case TextShape():
                _add_text(page, shape)
            case PanelShape():
                _add_panel(page, shape)
            case FigureShape():
                _add_figure(page, shape, next(pngs))
            case CellsShape():
                _add_table(page, shape)
    _add_number(page, len(file.slides), arranged.faint_ink)
    page.notes_slide.notes_text_frame.text = "\n".join(map(printable, slide.notes))


def _widen(file: Any) -> None:
    """The library's template is 4:3. Its layouts are widened too, for the slides that the presenter adds."""
    growth = _emu(WIDTH_PX) / file.slide_width
    file.slide_width, file.slide_height = _emu(WIDTH_PX), _emu(HEIGHT_PX)
    holders = [holder for layout in (file.slide_master, *file.slide_layouts) for holder in layout.placeholders]
    # A layout inherits places from the master, so all are read before any is changed.
    places = [(round(one.left * growth), one.top, round(one.width * growth), one.height) for one in holders]
    for holder, place in zip(holders, places, strict=True):
        holder.left, holder.top, holder.width, holder.height = place


def write(deck: Deck, pngs: Sequence[bytes]) -> bytes:
    """`pngs` are the deck's figures, in the order of its slides' shapes."""
    file = Presentation()
    _widen(file)
    properties = file.core_properties
    properties.title = printable(deck.title)[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = ""
    properties.comments = "Synthetic data" if deck.synthetic else ""
    properties.created = properties.modified = datetime.now(UTC)
    remaining = iter(pngs)
    for slide in deck.slides:
        _add_slide(file, slide, remaining)
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()
