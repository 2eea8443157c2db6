"""A document as one HTML file that needs nothing else, and prints on A4."""

from importlib.resources import files

import jinja2
from plotly.offline import get_plotlyjs

from plantar_dash.present import theme
from plantar_dash.present.document import Document


def render(document: Document) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    figures = [picture.figure for section in document.sections for row in section.pictures for picture in row]
    return template.render(document=document, figures=figures, theme=theme, plotly_js=get_plotlyjs())
