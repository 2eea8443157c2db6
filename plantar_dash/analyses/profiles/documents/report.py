"""The report and the workbook of a profile analysis."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import date

from plantar_dash.analyses.profiles.comparisons import GROUPS, METHODS, GroupComparison, MethodComparison
from plantar_dash.analyses.profiles.documents import comparisons, groups, sentences, tables
from plantar_dash.analyses.profiles.documents import sections as about
from plantar_dash.analyses.profiles.documents.outcomes import outcome_sections
from plantar_dash.analyses.profiles.figures import pictures
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes
from plantar_dash.analyses.profiles.release import cohort_of_analysis, pressure_release
from plantar_dash.analyses.profiles.side_by_side import side_by_side
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, local_day
from plantar_dash.pipeline import cohort
from plantar_dash.present import theme
from plantar_dash.present.disclosure import WITHHELD
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.pressure_scale import PressureScale, scale_figure
from plantar_dash.present.table import Table
from plantar_dash.study import results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study

_PICTURE_PX = 300
_PER_ROW = 4


def _not_analysed(study: Study, result: Profiles) -> list[list[tables.Cell]]:
    rows: list[list[tables.Cell]] = []
    if result.withdrawn_feet:
        rows.append([count(result.withdrawn_feet, "foot"), "The participant withdrew."])
    rows += [[count(feet, "foot"), f"Of another kind: {kind}."] for kind, feet in cohort.other_sets(study, result.set)]
    return rows


def exclusions_table(study: Study, result: Profiles) -> Table:
    """For the workbook, which names people."""
    rows: list[list[tables.Cell]] = [[str(foot.entry.label), foot.reason] for foot in result.left_out]
    return Table(["Left out", "Reason"], rows + _not_analysed(study, result))


def _exclusions_section(study: Study, result: Profiles) -> Section:
    """Counts only. A reason that staff typed may say anything about anybody."""
    reasons = Counter("Excluded by staff." if foot.entry.marks.excluded else foot.reason for foot in result.left_out)
    rows: list[list[tables.Cell]] = [[count(feet, "foot"), reason] for reason, feet in reasons.most_common()]
    rows += _not_analysed(study, result)
    if not rows:
        return Section("Exclusions", ["No recording was left out."])
    notes = ["The workbook lists each recording with its reason."] if reasons else []
    return Section("Exclusions", table=Table(["Left out", "Reason"], rows), text_columns=2, notes=notes)


def _provenance(stored: Stored, result: Profiles) -> Table:
    facts = {
        "Analysis": f"{stored.title}, run {local_day(stored.run_at)}",
        "Settings": sentences.settings_words(result.request),
        "Seed": str(result.request.method.seed),
        "Data fingerprint": stored.fingerprint,
        "Program": f"Plantar Dash {stored.program_version}",
    }
    return Table(["To repeat it", ""], [list(pair) for pair in facts.items()])


def _with_mean_pictures(overview: Section, result: Profiles, scale: PressureScale) -> Section:
    feet = []
    for cluster in result.shown:
        if figure := pictures.mean_picture(result, cluster, scale, _PICTURE_PX):
            title = f"{cluster.number} {cluster.name}"
            words = pictures.picture_words(result, cluster, scale)
            feet.append(Picture(figure, title, words, theme.profile_colour(cluster.number)))
    bar = Picture(scale_figure(scale, _PICTURE_PX))
    rows = [[*feet[first : first + _PER_ROW], bar] for first in range(0, len(feet), _PER_ROW)]
    notes = [pictures.explanation(scale)]
    if len(feet) < len(result.shown):
        notes.append(WITHHELD)
    return replace(overview, pictures=rows, scale=None, notes=notes)


def study_report(
    study: Study,
    stored: Stored,
    result: Profiles,
    *,
    out_of_date: bool,
    mean_pictures: bool = False,
    outcomes: ProfileOutcomes | None = None,
) -> Document:
    summary = tables.summary_table(result)
    overview = about.overview_section(result, 300)
    if mean_pictures:
        overview = _with_mean_pictures(overview, result, pictures.common_scale(study, result))
    sections = [
        overview,
        about.cohort_section(result),
        about.method_section(result),
        about.loads_section(result),
        *(about.profile_section(result, cluster) for cluster in result.shown),
        about.groups_section(result),
        *outcome_sections(result, outcomes),
        Section(
            f"Who is in each {result.noun}",
            table=summary,
            text_columns=3,
            notes=["Mean ± SD, given for five people or more. Someone whose feet differ is counted in both."],
        ),
        _exclusions_section(study, result),
        Section("Provenance", table=_provenance(stored, result), text_columns=2),
    ]
    subtitle = f"{stored.title} · printed {date.today()}"
    if out_of_date:
        subtitle += " · the study or the method has changed since this analysis"
    return Document("Foot profiles", subtitle, result.set.synthetic, list(filter(None, sections)))


def _goes_with(comparison: Stored, stored: Stored) -> bool:
    return comparison.fingerprint == stored.fingerprint and comparison.method_version == stored.method_version


def all_tables(study: Study, stored: Stored, result: Profiles) -> dict[str, Table]:
    found = {
        "Profiles": tables.profiles_table(result),
        "Summary": tables.summary_table(result),
        "Members": tables.members_table(result),
        "Silhouettes": Table(
            ["k or minPts", "Clusters", "Noise", "Silhouette"],
            [[s.k, s.clusters, s.noise, s.silhouette] for s in result.scores],
        ),
        "Exclusions": exclusions_table(study, result),
    }
    if result.load:
        found[result.load.title] = tables.loads_table(result)
    if result.set.activity == "standing":
        with suppress(Refused):
            release = pressure_release(study, cohort_of_analysis(study, result), result.request.release_below)
            found |= {
                "Release": comparisons.release_table(release),
                "Release tests": comparisons.release_tests_table(release),
            }
    # Comparisons belong with it only if they were made of the very same recordings.
    for other in (s for s in results.listed(study, METHODS)[::-1] if _goes_with(s, stored)):
        found["Methods compared"] = comparisons.methods_table(results.load(study, METHODS, other.id, MethodComparison))
    for other in (s for s in results.listed(study, GROUPS)[::-1] if _goes_with(s, stored)):
        found["Groups compared"] = groups.table(side_by_side(results.load(study, GROUPS, other.id, GroupComparison)))
    return found | {"Settings": _provenance(stored, result)}
