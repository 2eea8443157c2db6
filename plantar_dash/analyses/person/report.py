"""A participant's report."""

from datetime import date

from plantar_dash.analyses.person import follow_up
from plantar_dash.analyses.person import sections as person
from plantar_dash.analyses.person.load import FootwearRule
from plantar_dash.analyses.person.visits import Visit, main_visit, view_visits, visits, volunteer_range
from plantar_dash.analyses.profiles.in_use import sets_with_profiles
from plantar_dash.analyses.sway.documents import trials
from plantar_dash.analyses.thermal.documents import person as thermal_person
from plantar_dash.model.mentions import Mentions
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.present.document import Document, Section
from plantar_dash.study import notes
from plantar_dash.study.store import Study

_MOST_SESSIONS = 8
_MOST_NOTES = 2


def _notes(study: Study, member: Member) -> Section | None:
    """A note that mentions somebody else goes into the file without their ID."""
    if not (own := notes.of_participant(study, member.key)):
        return None
    others = Mentions({other.person.id for other in roster(study) if other.key != member.key}, [member.person.id])
    return Section(
        "Latest notes",
        [f"{note.at[:10]}: {others.replace(note.text, 'another participant')}" for note in own[:_MOST_NOTES]],
    )


def _up_to(every: list[Visit], last: Visit, most: int) -> list[Visit]:
    """The latest visits of one set of recordings, which end with `last`."""
    until_last = every[: every.index(last) + 1]
    return [visit for visit in until_last if visit.set == last.set][-most:]


def _footwear(study: Study, every: list[Visit], chosen: Visit) -> Section | None:
    walks = [visit for visit in every if visit.set.activity == "walking" and visit.set.in_shoe]
    if not walks:
        return None
    last = chosen if chosen in walks else walks[-1]
    views = view_visits(study, _up_to(walks, last, most=2))
    before = views[0] if len(views) == 2 else None
    return follow_up.footwear_section(before, views[-1], FootwearRule())


def participant_report(
    study: Study, member: Member, visit_id: int | None = None, analysis_id: int | None = None
) -> Document:
    """It holds no other participant's identifier or individual data."""
    temperature = thermal_person.section(study, member, 160)
    sections: list[Section | None] = []
    if every := visits(member):
        chosen = main_visit(every, sets_with_profiles(study), visit_id)
        most_sessions = _MOST_SESSIONS // 2 if temperature else _MOST_SESSIONS  # So that it all fits on two pages.
        views = view_visits(study, _up_to(every, chosen, most_sessions), analysis_id)
        view = views[-1]
        lead = f"{person.headline(view)} {person.reference_words(view)}"
        sections.append(person.feet_section(view, typical_foot="mean", height=235))
        if view.feet:
            sections.append(person.regions_section(view, volunteer_range(study, view, member.key), height=160))
            sections.append(person.load_section(view))
        if len(views) > 1:
            sections.append(follow_up.timeline_section(views, height=110, one_row=temperature is not None))
        sections += [_footwear(study, every, chosen), temperature]
    else:
        lead = "There is no pressure recording that can be analysed."
        sections += [temperature, trials.section(study, member)]  # Beside pressure, sway would need a third page.
    sections = [Section("", [lead], person.risk_facts(member.person)), *sections, _notes(study, member)]
    subtitle = f"Plantar pressure report · printed {date.today()}"
    if member.person.withdrawn:
        subtitle += " · withdrawn from the study"
    is_synthetic = any(entry.set.synthetic for entry in member.recordings)
    return Document(member.person.id, subtitle, is_synthetic, [section for section in sections if section])
