"""A slide's shapes stay on its sheet and apart, and the PowerPoint file has them as editable things."""

import io
import itertools

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

from plantar_dash.model.layouts import STANDARD
from plantar_dash.present import theme
from plantar_dash.present.document import Fact, Picture
from plantar_dash.present.foot import foot_map
from plantar_dash.present.slides import Deck, Slide
from plantar_dash.present.staging import powerpoint
from plantar_dash.present.staging.arranging import arrange
from plantar_dash.present.staging.shapes import HEIGHT_PX, WIDTH_PX, FigureShape, PanelShape
from plantar_dash.present.table import Table
from tests.analyses.talk.test_stage import png

FOOT = foot_map(STANDARD, np.linspace(0, 1, 8))
CHART = theme.figure([{"type": "bar", "x": [1, 2], "y": ["a", "b"]}], 300, xaxis=theme.axis("Feet"), yaxis=theme.axis())


def words(most):
    vocabulary = ["a", "foot", "of", "volunteers", "WWW", "200", "стопы", "metatarsophalangeal"]
    return st.lists(st.sampled_from(vocabulary), min_size=1, max_size=most).map(" ".join)


def rows_of(figure, most):
    return st.lists(st.builds(Picture, st.just(figure), words(3), words(5), st.just("#0072b2")), max_size=most)


@st.composite
def slides(draw):
    cells = st.lists(words(3), min_size=4, max_size=4)
    bodies = {
        "pictures": rows_of(FOOT, 8) | rows_of(CHART, 2),
        "table": st.builds(Table, cells, st.lists(cells, max_size=9)),
        "points": st.lists(words(25), max_size=6),
    }
    body = draw(st.sampled_from(list(bodies)))
    return Slide(
        "key",
        draw(words(3)),
        draw(words(22)),
        lines=draw(st.lists(words(20), max_size=2)),
        facts=draw(st.lists(st.builds(Fact, words(2), words(8)), max_size=4)),
        kind=draw(st.sampled_from(["finding", "finding", "opening", "conclusion"])),
        synthetic=True,
        **{body: draw(bodies[body])},
    )


def figures_of(slide):
    return [shape for shape in arrange(slide).shapes if isinstance(shape, FigureShape)]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(slides())
def test_nothing_leaves_the_sheet_or_covers_anything_else(slide):
    boxes = [shape.box for shape in arrange(slide).shapes if not isinstance(shape, PanelShape)]
    for box in boxes:
        assert 0 <= box.left < box.right <= WIDTH_PX
        assert 0 <= box.top < box.bottom <= HEIGHT_PX
    for one, other in itertools.combinations(boxes, 2):
        across = min(one.right, other.right) - max(one.left, other.left)
        down = min(one.bottom, other.bottom) - max(one.top, other.top)
        assert min(across, down) < 0.5


def test_feet_on_one_scale_are_of_one_size_and_have_that_scale_once():
    *feet, scale = figures_of(Slide("key", "Topic", "Title", pictures=[Picture(FOOT)] * 3, scale="pressure"))
    assert [(foot.box.width, foot.box.height, foot.zoom) for foot in feet[1:]] == [
        (feet[0].box.width, feet[0].box.height, feet[0].zoom)
    ] * 2
    assert go.Figure(scale.figure).layout.coloraxis.colorbar.title.text == "Relative pressure (%)"
    assert go.Figure(feet[0].figure).layout.height * feet[0].zoom == pytest.approx(feet[0].box.height, abs=1)


def test_a_chart_has_large_type_and_a_narrow_one_is_not_taken_for_a_foot():
    [chart] = figures_of(Slide("key", "Topic", "Title", pictures=[Picture(CHART)]))
    assert go.Figure(chart.figure).layout.yaxis.tickfont.size * chart.zoom > 20
    [narrow] = figures_of(
        Slide("key", "Topic", "Title", pictures=[Picture(CHART | {"layout": CHART["layout"] | {"meta": theme.NARROW}})])
    )
    assert narrow.box.width > narrow.box.height


def test_the_powerpoint_file_is_editable_and_keeps_typed_text_as_text():
    typed = "<b>R&D</b>\x00\x0b\uffff\ud800 стопы"
    shown = "<b>R&D</b> стопы"
    deck = Deck(
        typed,
        [
            Slide("a", "Topic", typed, pictures=[Picture(CHART, typed, "Its caption")], notes=["Say this.", typed]),
            Slide("b", "Topic", "A table", table=Table(["Group", "Feet"], [[typed, 12], ["=1+1", None]])),
            Slide("c", "Topic", "The end", points=["One", typed], kind="conclusion", synthetic=True),
        ],
    )
    content = powerpoint.write(deck, [png()])
    file = Presentation(io.BytesIO(content))
    pictured, tabled, last = file.slides
    assert file.slide_width * 9 == file.slide_height * 16
    assert [slide.shapes.title.text for slide in file.slides] == [shown, "A table", "The end"]
    assert pictured.notes_slide.notes_text_frame.text == f"Say this.\n{shown}"
    [picture] = [shape for shape in pictured.shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE]
    assert picture.element.xpath(".//@descr") == [f"{shown}. Its caption"]
    [table] = [shape.table for shape in tabled.shapes if shape.has_table]
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["Group", "Feet"],
        [shown, "12"],
        ["=1+1", "–"],
    ]
    assert last.placeholders[1].text == f"One\n{shown}"
    assert "Synthetic data" in [shape.text for shape in last.shapes]
    assert all(holder.text for slide in file.slides for holder in slide.placeholders)
    numbers = [slide.element.xpath(".//a:fld[@type='slidenum']/a:t/text()") for slide in file.slides]
    assert numbers == [["1"], ["2"], ["3"]]
    properties = file.core_properties
    assert (properties.author, properties.last_modified_by, properties.title) == ("", "", shown)
