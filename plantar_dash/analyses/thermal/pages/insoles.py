"""The temperature channels of insoles: warming per region, left against right, and the way to cluster by them."""

from collections.abc import Sequence
from typing import Any

from dash import html

from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.pages.frames import CLUSTERING
from plantar_dash.analyses.thermal.analysis import WARMING
from plantar_dash.analyses.thermal.documents import insoles as about
from plantar_dash.analyses.thermal.insoles import InsoleTemperatures, WarmingRequest, sets_with_temperatures
from plantar_dash.contract import Opened
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import sites
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, controls, results, sections, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.navigation import Query
from plantar_dash.ui.selection import RareFields, set_field

PATH = "/temperature/insoles"
_RARE = RareFields("warming")


def _one_session(study: Study, query: Query, result: InsoleTemperatures) -> html.Section | None:
    members = [member for member in roster(study) if member.key in result.people]
    if not members:
        return None
    member, chooser = companion.chosen_person(members, query)
    feet = [foot for foot in result.feet if foot.entry.label.key == member.key]
    visits = {str(visit[0].entry.id): visit for visit in about.visits(feet)}
    chosen = query["visit"] if query.get("visit") in visits else list(visits)[-1]
    names = {key: visit[0].entry.label.occasion for key, visit in visits.items()}
    session = ui.view_choice("visit", "Session", names, chosen) if len(visits) > 1 else None
    section = about.visit_section(result.set.clinical_regions, visits[chosen], sites.of_participant(study, member.key))
    return sections.card(section, [chooser, session])


class WarmingFrame(Frame[WarmingRequest, InsoleTemperatures]):
    analysis = WARMING
    action = "Measure the warming"
    control_ids = ("warming-set", *_RARE.control_ids)

    def fields(self, study: Study, request: WarmingRequest) -> list[Any]:
        return [
            set_field("warming-set", sets_with_temperatures(study), request.selection.set),
            _RARE.folded(study, request.selection),
        ]

    def request_from(self, values: Sequence[Any]) -> WarmingRequest:
        source, groups, balanced_seed = values
        return WarmingRequest(_RARE.selection(controls.set_from(source), groups, balanced_seed))

    def invitation(self) -> html.Div:
        words = "This shows how each region warms while people stand, and how left and right differ."
        return ui.empty("thermometer", "Ready to measure", words)

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        if sets_with_temperatures(study):
            return None
        words = "Standing recordings with columns such as “D1 temperature [°C]” are analysed here."
        return ui.empty("thermometer", "No temperature channels yet", words, ui.go("Upload recordings", "/upload"))

    def settings_words(self, opened: Opened[WarmingRequest, InsoleTemperatures]) -> str:
        return about.settings_words(opened.result)


FRAME = WarmingFrame()


def _content(opened: Opened[WarmingRequest, InsoleTemperatures]) -> list[Any]:
    result = opened.result
    by_temperature = ProfileRequest(Selection(result.set), Preprocessing(quantity="temperature"))
    find_profiles = CLUSTERING.button("Find temperature profiles", by_temperature, "/profiles")
    return [
        ui.finding(about.headline(result)),
        sections.card(about.cohort_section(result), find_profiles),
        _one_session(opened.study, opened.view, result),
        results.left_out_notice(result.left_out),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    return FRAME.page(study, query, PATH, _content)
