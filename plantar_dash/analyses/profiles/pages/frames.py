"""The frames of the profile analyses: the three pages that run one, and the pages that show profiles."""

from collections.abc import Callable, Sequence
from typing import Any

from dash import dcc, html

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.features import PreprocessingRequest
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles, Review
from plantar_dash.analyses.profiles.pages import form
from plantar_dash.contract import Opened
from plantar_dash.model.arrays import from_json
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.running import Result
from plantar_dash.study import jobs, recordings, results
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, in_use, ui
from plantar_dash.ui.frame import Addressed, Frame
from plantar_dash.ui.navigation import Query

OpenedProfiles = Opened[ProfileRequest, Profiles]


class ProfileFrame(Frame[ProfileRequest, Result]):
    """The form is a column beside the result. With `pairs` its cohort is two groups."""

    control_ids = form.CONTROL_IDS
    has_method = True
    pairs = False

    def fields(self, study: Study, request: ProfileRequest) -> list[Any]:
        return form.fields(study, request, method=self.has_method, pairs=self.pairs)

    def request_from(self, values: Sequence[Any]) -> ProfileRequest:
        return form.request_from(*values)

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        return None if recordings.entries(study) else ui.no_recordings()

    def form(self, study: Study, shown: Addressed[ProfileRequest, Result]) -> html.Section:
        button = html.Div(self.run_button(), className="d-grid")
        recordings_field, cohort_field, *others = self.fields(study, shown.request)
        fields = [recordings_field, cohort_field, self.filter_field(study, shown.request), *others]
        return ui.card("Settings", *fields, button, className="settings")

    def arranged(
        self, shown: Addressed[ProfileRequest, Result], form: Any, status: list[Any], content: list[Any]
    ) -> list[Any]:
        return [html.Div([form, html.Div([*status, *content], id="outcome")], className="columns narrow-left")]


class ClusteringFrame(ProfileFrame[Profiles]):
    analysis = PROFILES
    action = "Find profiles"

    def invitation(self) -> html.Div:
        words = (
            "A profile is a group of like feet of five people or more. One patient's results are under Participants. "
            "The defaults suit most studies: press Find profiles."
        )
        return ui.empty("diagram-3", "Ready to find profiles", words)

    def request_in(self, study: Study, query: Query) -> ProfileRequest | None:
        """From Preprocessing: the set of the recording `like`, with the settings that were tried on it."""
        like = recordings.entry(study, controls.whole_number(query, "like") or 0)
        if like is None:
            return None
        return ProfileRequest(Selection(like.part_or_main(query.get("activity")).set), controls.preprocessing_in(query))

    def entry(self, study: Study) -> dict[str, str]:
        """Whoever has preprocessed a cohort since their last analysis goes on with those settings."""
        job = jobs.latest(study, "preprocessing")
        usual = super().entry(study)
        if job is None or "job" in usual or job.created_s < results.own_last_run_s(study, self.analysis.name):
            return usual
        request = from_json(job.request, PreprocessingRequest)
        parts = recordings.parts(recordings.entries(study))
        like = next((part for part in parts if part.set == request.selection.set), None)
        if like is None:
            return usual
        return {"like": str(like.id), "activity": like.set.activity, **controls.as_query(request.preprocessing)}


class ResultViews(ProfileFrame[Profiles]):
    """For the pages that show profiles and have no form. Their content places the downloads itself."""

    analysis = PROFILES

    def invitation(self) -> html.Div:
        words = "Profiles are groups of feet that carry their load alike. Finding them takes one click."
        return ui.empty("diagram-3", "No profiles yet", words, ui.go("Find profiles", "/clustering"))

    def nothing_to_analyse(self, study: Study) -> None:
        return None

    def form(self, study: Study, shown: Addressed[ProfileRequest, Profiles]) -> Any:
        return None

    def arranged(
        self, shown: Addressed[ProfileRequest, Profiles], form: Any, status: list[Any], content: list[Any]
    ) -> list[Any]:
        if shown.opened is None:
            return [*status, *content]
        analysis = dcc.Store("analysis", data=shown.opened.stored.id)
        settings = dcc.Store({"foot-query": 0}, data=controls.as_query(shown.request.preprocessing))
        not_in_use = in_use.notice(shown.opened.study, shown.opened.stored)
        return [*status, not_in_use, *content, analysis, settings]


CLUSTERING = ClusteringFrame()
RESULT_VIEWS = ResultViews()


def reviewed_page(study: Study, query: Query, path: str, content: Callable[[Profiles, Review], list[Any]]) -> list[Any]:
    def when_reviewed(opened: OpenedProfiles) -> list[Any]:
        if review := opened.result.review:
            return content(opened.result, review)
        words = "This analysis has not been tested against chance and resamples yet. That takes a moment."
        check = CLUSTERING.button("Check it now", opened.request, path, primary=True)
        return [ui.empty("shield-check", "Not checked yet", words, check)]

    return RESULT_VIEWS.page(study, query, path, when_reviewed)
