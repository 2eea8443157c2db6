"""The page that an analysis gets if its folder has none: a field per setting, and its document's sections."""

from collections.abc import Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from plantar_dash.contract import AnyAnalysis, Opened
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.settings import request_from_texts, settings_of
from plantar_dash.study.store import Study
from plantar_dash.ui import sections, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.navigation import Part, Query


class PlainPage(Frame[Any, Any]):
    action = "Run the analysis"

    def __init__(self, analysis: AnyAnalysis) -> None:
        self.analysis = analysis
        self.PATH = f"/{analysis.name}"
        self._settings = settings_of(analysis.request_type)
        self.control_ids = [f"{analysis.name}-{setting.name}" for setting in self._settings]

    def fields(self, study: Study, request: Any) -> list[Any]:
        fields = []
        for setting, control_id in zip(self._settings, self.control_ids, strict=True):
            value = getattr(request, setting.name)
            text = str(value).lower() if isinstance(value, bool) else str(value)
            if setting.choices:
                control = ui.choice(control_id, {choice: choice for choice in setting.choices}, text)
                fields.append(ui.field(setting.title, control))
            else:
                fields.append(ui.field(setting.title, dbc.Input(id=control_id, value=text)))
        return fields

    def request_from(self, values: Sequence[Any]) -> Any:
        texts = {setting.name: value for setting, value in zip(self._settings, values, strict=True)}
        return request_from_texts(self.analysis.request_type, texts)

    def invitation(self) -> html.Div:
        return ui.empty(self.analysis.icon, "Ready to run", f"{sentence_case(self.analysis.purpose)}.")

    def _content(self, opened: Opened[Any, Any]) -> list[Any]:
        document = self.analysis.document(opened)
        return [ui.finding(sentence_case(opened.stored.summary)), *map(sections.card, document.sections)]

    def layout(self, study: Study, query: Query, /) -> list[Any]:
        return self.page(study, query, self.PATH, self._content)


def plain_part(analysis: AnyAnalysis) -> Part:
    return Part(analysis.title, analysis.icon, tabs={analysis.title: PlainPage(analysis)})
