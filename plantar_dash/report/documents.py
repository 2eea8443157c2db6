"""The two reports, and all tables of an analysis."""

from collections import Counter
from contextlib import suppress
from datetime import date

from plantar_dash.analysis.load import FootwearRule
from plantar_dash.model.errors import Refused
from plantar_dash.model.mentions import Mentions
from plantar_dash.model.wording import count
from plantar_dash.report import comparisons, follow_up, groups, person, sentences, sway_trials, tables, thermal_person
from plantar_dash.report import study as about
from plantar_dash.report.document import Document, Section
from plantar_dash.report.table import Table
from plantar_dash.study import notes, results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.workflows import cohort
from plantar_dash.workflows.comparisons import GROUPS, METHODS, GroupComparison, MethodComparison
from plantar_dash.workflows.person import main_visit, view_visits, visits, volunteer_range
from plantar_dash.workflows.profiles import Profiles
from plantar_dash.workflows.release import cohort_of_analysis, pressure_release
from plantar_dash.workflows.roster import Member, roster
from plantar_dash.workflows.side_by_side import side_by_side

_MOST_SESSIONS = 8
_MOST_NOTES = 2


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
        "Analysis": f"{stored.title}, run {stored.run_at[:10]}",
        "Settings": sentences.settings_words(result.request),
        "Seed": str(result.request.method.seed),
        "Data fingerprint": stored.fingerprint,
        "Program": f"Plantar Dash {stored.program_version}",
    }
    return Table(["To repeat it", ""], [list(pair) for pair in facts.items()])


def study_report(study: Study, stored: Stored, result: Profiles) -> Document:
    summary = tables.summary_table(result)
    stale = stored.is_out_of_date(cohort.current_fingerprint(study, result.request.selection))
    sections = [
        about.overview_section(result, 300),
        about.cohort_section(result),
        about.method_section(result),
        *(about.profile_section(result, cluster, with_foot=False) for cluster in result.shown),
        about.groups_section(result),
        Section(
            f"Who is in each {result.noun}",
            table=summary,
            text_columns=3,
            notes=["Mean ± SD, given for five people or more. Someone whose feet differ is counted in both."],
        ),
        _exclusions_section(study, result),
        Section(
            "Methods", [about.methods_paragraph(stored, result)], table=_provenance(stored, result), text_columns=2
        ),
    ]
    subtitle = (
        f"{stored.title} · printed {date.today()}"
        + " · the study or the method has changed since this analysis" * stale
    )
    return Document("Foot profiles", subtitle, result.set.synthetic, list(filter(None, sections)))


def _notes(study: Study, member: Member) -> Section | None:
    """A note that mentions somebody else goes into the file without their ID."""
    if not (own := notes.of_participant(study, member.key)):
        return None
    others = Mentions({other.person.id for other in roster(study) if other.key != member.key}, [member.person.id])
    return Section(
        "Latest notes",
        [f"{note.at[:10]}: {others.replace(note.text, 'another participant')}" for note in own[:_MOST_NOTES]],
    )


def participant_report(
    study: Study, member: Member, visit_id: int | None = None, analysis_id: int | None = None
) -> Document:
    """It holds no other participant's identifier or individual data."""
    sections: list[Section | None] = []
    temperature = thermal_person.section(study, member, 160)
    most_sessions = _MOST_SESSIONS // (2 if temperature else 1)  # So that it all fits on two pages.
    every, lead = visits(member), ["There is no pressure recording that can be analysed."]
    if every:
        chosen = main_visit(study, every, visit_id)
        earlier = [visit for visit in every[: every.index(chosen) + 1] if visit.set == chosen.set][-most_sessions:]
        *before, view = views = view_visits(study, earlier, analysis_id)
        lead = [f"{person.headline(view)} {person.reference_words(view)}"]
        sections.append(person.feet_section(view, "mean", 235))
        if view.feet:
            sections += [
                person.regions_section(view, volunteer_range(study, view, member.key), 160),
                person.load_section(view),
            ]
        if before:
            sections.append(follow_up.timeline_section(views, 110, one_row=bool(temperature)))
        if walks := [v for v in every if v.set.activity == "walking" and v.set.in_shoe]:
            last = chosen if chosen in walks else walks[-1]
            *old, new = view_visits(study, [v for v in walks[: walks.index(last) + 1] if v.set == last.set][-2:])
            sections.append(follow_up.footwear_section(old[0] if old else None, new, FootwearRule()))
    sections.append(temperature)
    if not every:  # Beside pressure, sway would need a third page.
        sections.append(sway_trials.section(study, member))
    first = Section("", lead, person.risk_facts(member.person))
    subtitle = (
        f"Plantar pressure report · printed {date.today()}" + " · withdrawn from the study" * member.person.withdrawn
    )
    synthetic = any(entry.set.synthetic for entry in member.recordings)
    return Document(
        member.person.id, subtitle, synthetic, list(filter(None, [first, *sections, _notes(study, member)]))
    )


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
    if result.set.activity == "standing":
        with suppress(Refused):
            release = pressure_release(study, cohort_of_analysis(study, result), result.request.release_below)
            found |= {
                "Release": comparisons.release_table(release),
                "Release tests": comparisons.release_tests_table(release),
            }
    # Comparisons belong with it only if they were made of the very same recordings.
    for other in (s for s in results.listed(study, METHODS)[::-1] if not s.is_out_of_date(stored.fingerprint)):
        found["Methods compared"] = comparisons.methods_table(results.load(study, METHODS, other.id, MethodComparison))
    for other in (s for s in results.listed(study, GROUPS)[::-1] if not s.is_out_of_date(stored.fingerprint)):
        found["Groups compared"] = groups.table(side_by_side(results.load(study, GROUPS, other.id, GroupComparison)))
    return found | {"Settings": _provenance(stored, result)}
