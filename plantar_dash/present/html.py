"""A document as one HTML file that needs nothing else, and prints on A4."""

from importlib.resources import files

import jinja2

from plantar_dash.present import theme
from plantar_dash.present.document import Document


def filled(package: str, template_name: str, figures: list[theme.Figure], **content: object) -> str:
    """A package's template, which draws the `figures` with its own copy of Plotly."""
    from plotly.offline import get_plotlyjs  # It loads slowly.

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(files(package).joinpath(template_name).read_text(encoding="utf-8"))
    return template.render(figures=figures, theme=theme, plotly_js=get_plotlyjs(), **content)


def render(document: Document) -> str:
    figures = [picture.figure for section in document.sections for row in section.pictures for picture in row]
    return filled("plantar_dash.present", "report.html", figures, document=document)
