"""The views below Clustering and below Profiles."""

from typing import Any

from dash import dcc, html

from plantar_dash.web.components import ui

_VIEWS = {
    "Clustering": {
        "/clustering": "Find profiles",
        "/clustering/methods": "Compare methods",
        "/clustering/groups": "Compare groups",
        "/clustering/saved": "Saved analyses",
    },
    "Profiles": {
        "/profiles": "Profiles",
        "/profiles/trust": "Can they be trusted?",
        "/profiles/working": "How they were found",
        "/profiles/release": "Pressure release",
    },
}


def page(path: str, *content: Any, synthetic: bool = False, analysis: int | None = None) -> list[Any]:
    """A page with its sibling views as tabs, which keep to the same `analysis`."""
    title = next(title for title, views in _VIEWS.items() if path in views)
    links = [
        dcc.Link(name, href=ui.address(view, analysis=analysis), className="segment" + " chosen" * (view == path))
        for view, name in _VIEWS[title].items()
    ]
    views = html.Nav(links, className="segments", **ui.attributes(aria_label=f"Views of {title}"))
    return ui.page(title, *content, synthetic=synthetic, beside=views)
