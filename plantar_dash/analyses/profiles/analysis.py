"""Foot profiles, and the paper's two comparisons: of methods and of groups."""

from contextlib import suppress
from dataclasses import replace

from plantar_dash.analyses.profiles import comparisons, features, finding
from plantar_dash.analyses.profiles.comparisons import GroupComparison, MethodComparison
from plantar_dash.analyses.profiles.documents import groups, manuscript, report, sentences, tables
from plantar_dash.analyses.profiles.documents.comparisons import (
    ROUGHLY,
    best_words,
    methods_finding,
    methods_notes,
    methods_table,
)
from plantar_dash.analyses.profiles.documents.outcomes import outcome_sheets
from plantar_dash.analyses.profiles.figures.pictures import shows_pictures
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes, outcomes_to_report
from plantar_dash.analyses.profiles.pictures import with_pictures
from plantar_dash.analyses.profiles.side_by_side import side_by_side
from plantar_dash.analyses.profiles.slides.story import story
from plantar_dash.contract import Analysis, Opened, View
from plantar_dash.model.errors import Refused
from plantar_dash.model.flow import Flow
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.pipeline import running
from plantar_dash.pipeline.flow import flow_of
from plantar_dash.pipeline.progress import part
from plantar_dash.pipeline.running import ReviewedComputation, Selected
from plantar_dash.present.document import Document, Section
from plantar_dash.present.methods import MethodsText
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Table
from plantar_dash.present.table_one import Breakdown
from plantar_dash.study.store import Study


def _outcomes_for_manuscript(opened: Opened[ProfileRequest, Profiles]) -> ProfileOutcomes | None:
    """A choice that is refused is explained in its own place on the page."""
    with suppress(Refused):
        return outcomes_to_report(opened)
    return None


class ProfileAnalysis(Analysis[ProfileRequest, Profiles], ReviewedComputation[ProfileRequest, Profiles]):
    """Its review asks whether the profiles can be trusted."""

    name = finding.KIND
    title = "Profiles"
    icon = "person-standing"
    purpose = "cluster a study's feet into profiles"
    method_version = features.METHOD_VERSION
    request_type = ProfileRequest
    result_type = Profiles

    def select(self, study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
        return finding.select_feet(study, request)

    def compute(self, study: Study, selected: Selected[ProfileRequest], progress: Progress) -> Profiles:
        found = finding.find_profiles(study, selected, part(progress, 0, 0.8))
        return with_pictures(study, found, part(progress, 0.8, 1))

    def analysed(self, result: Profiles) -> list[Entry]:
        return [trial for foot in result.feet for trial in foot.trials]

    def summary(self, result: Profiles) -> str:
        feet = count(len(result.feet), "foot")
        if sentences.is_unreliable(result):
            return f"{finding.NONE_RELIABLE} in {feet}"
        profiles = sum(cluster.is_profile for cluster in result.clusters)
        verdict = f"; {result.trust.verdict}" if result.trust else ""
        return f"{count(profiles, 'profile')} in {feet}{verdict}"

    def open(self, study: Study, result_id: int, view: View | None = None) -> Opened[ProfileRequest, Profiles]:
        opened = super().open(study, result_id, view)
        return replace(opened, result=finding.with_todays_history(study, opened.result))

    def is_synthetic(self, opened: Opened[ProfileRequest, Profiles]) -> bool:
        return opened.result.set.synthetic

    def is_quick(self, study: Study, selected: Selected[ProfileRequest]) -> bool:
        return finding.is_quick(study, selected)

    def is_reviewed(self, result: Profiles) -> bool:
        return result.review is not None

    def review(
        self, study: Study, selected: Selected[ProfileRequest], result: Profiles, progress: Progress
    ) -> Profiles:
        return finding.reviewed(study, result, selected.cohort, progress)

    def is_quick_to_review(self, study: Study, selected: Selected[ProfileRequest], result: Profiles) -> bool:
        return finding.is_quick(study, selected) and bool(finding.known_nulls(study, result, selected.cohort))

    def document(self, opened: Opened[ProfileRequest, Profiles]) -> Document:
        out_of_date = running.why_out_of_date(opened.study, self, opened.stored) is not None
        mean_pictures = shows_pictures(opened.result, opened.view)
        return report.study_report(
            opened.study,
            opened.stored,
            opened.result,
            out_of_date=out_of_date,
            mean_pictures=mean_pictures,
            outcomes=outcomes_to_report(opened),
        )

    def slides(self, opened: Opened[ProfileRequest, Profiles]) -> list[Slide]:
        return story(opened)

    def tables(self, opened: Opened[ProfileRequest, Profiles]) -> dict[str, Table]:
        return report.all_tables(opened.study, opened.stored, opened.result) | outcome_sheets(
            outcomes_to_report(opened)
        )

    def table(self, opened: Opened[ProfileRequest, Profiles], name: str) -> Table:
        """These two need none of the measuring that the whole workbook does."""
        if name == "summary":
            return tables.summary_table(opened.result)
        if name == "members":
            return tables.members_table(opened.result)
        return super().table(opened, name)

    def methods(self, opened: Opened[ProfileRequest, Profiles]) -> MethodsText:
        return manuscript.methods(opened.result, opened.view, _outcomes_for_manuscript(opened))

    def python_call(self, opened: Opened[ProfileRequest, Profiles]) -> PythonCall:
        return manuscript.python_call(opened.result, opened.view, _outcomes_for_manuscript(opened))

    def has_python_call(self, opened: Opened[ProfileRequest, Profiles]) -> bool:
        return True

    def people(self, opened: Opened[ProfileRequest, Profiles]) -> dict[str, Participant]:
        return opened.result.people

    def breakdowns(self, opened: Opened[ProfileRequest, Profiles]) -> list[Breakdown]:
        return [manuscript.by_profile(opened.result)]


class MethodsAnalysis(Analysis[ProfileRequest, MethodComparison]):
    name = comparisons.METHODS
    title = "Compare methods"
    icon = "table"
    purpose = "compare every distance with every algorithm"
    method_version = features.METHOD_VERSION
    request_type = ProfileRequest
    result_type = MethodComparison

    def select(self, study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
        return comparisons.select_for_methods(study, request)

    def compute(self, study: Study, selected: Selected[ProfileRequest], progress: Progress) -> MethodComparison:
        return comparisons.compare_methods(study, selected, progress)

    def flow(self, study: Study, selected: Selected[ProfileRequest], result: MethodComparison) -> Flow:
        """The result names no feet, but their features are cached by now."""
        measured = features.measure(study, selected.cohort, selected.request.preprocessing)
        return flow_of(selected.cohort.stages, measured.cohort.entries)

    def summary(self, result: MethodComparison) -> str:
        return count(len(result.rows), "method")

    def methods(self, opened: Opened[ProfileRequest, MethodComparison]) -> MethodsText:
        return manuscript.comparison_methods(opened.result)

    def python_call(self, opened: Opened[ProfileRequest, MethodComparison]) -> PythonCall:
        return manuscript.request_call(opened.request, "methods_compared")

    def is_synthetic(self, opened: Opened[ProfileRequest, MethodComparison]) -> bool:
        return bool(opened.request.selection.set and opened.request.selection.set.synthetic)

    def document(self, opened: Opened[ProfileRequest, MethodComparison]) -> Document:
        lead = [methods_finding(opened.result), best_words(opened.result), ROUGHLY, *methods_notes(opened.result)]
        section = Section("Methods", lead, table=methods_table(opened.result), text_columns=2)
        settings = sentences.settings_words(opened.request, method=False)
        return Document("Methods compared", settings, self.is_synthetic(opened), [section])


class GroupsAnalysis(Analysis[ProfileRequest, GroupComparison]):
    name = comparisons.GROUPS
    title = "Compare groups"
    icon = "people"
    purpose = "compare the profiles of two groups"
    method_version = features.METHOD_VERSION
    request_type = ProfileRequest
    result_type = GroupComparison

    def select(self, study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
        return comparisons.select_two_groups(study, request)

    def compute(self, study: Study, selected: Selected[ProfileRequest], progress: Progress) -> GroupComparison:
        return comparisons.compare_groups(study, selected, progress)

    def analysed(self, result: GroupComparison) -> list[Entry]:
        return PROFILES.analysed(result.both)

    def summary(self, result: GroupComparison) -> str:
        return " and ".join(result.both.request.selection.groups)

    def methods(self, opened: Opened[ProfileRequest, GroupComparison]) -> MethodsText:
        return manuscript.groups_methods(opened.result)

    def python_call(self, opened: Opened[ProfileRequest, GroupComparison]) -> PythonCall:
        return manuscript.request_call(opened.request, "groups_compared")

    def people(self, opened: Opened[ProfileRequest, GroupComparison]) -> dict[str, Participant]:
        return opened.result.both.people

    def is_synthetic(self, opened: Opened[ProfileRequest, GroupComparison]) -> bool:
        return opened.result.both.set.synthetic

    def document(self, opened: Opened[ProfileRequest, GroupComparison]) -> Document:
        sides = side_by_side(opened.result)
        section = Section("Groups", [groups.summary(sides)], table=groups.table(sides), text_columns=4)
        return Document(
            "Groups compared", sentences.settings_words(opened.request), self.is_synthetic(opened), [section]
        )


PROFILES = ProfileAnalysis()
METHODS = MethodsAnalysis()
GROUPS = GroupsAnalysis()
ANALYSES = [PROFILES, METHODS, GROUPS]
