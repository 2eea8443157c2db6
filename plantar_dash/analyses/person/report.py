"""A participant's report."""

from datetime import date

from plantar_dash.analyses.person import follow_up
from plantar_dash.analyses.person import sections as person
from plantar_dash.analyses.person.load import FootwearRule
from plantar_dash.analyses.person.visits import main_visit, view_visits, visits, volunteer_range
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
        sections.append(trials.section(study, member))
    first = Section("", lead, person.risk_facts(member.person))
    subtitle = (
        f"Plantar pressure report · printed {date.today()}" + " · withdrawn from the study" * member.person.withdrawn
    )
    synthetic = any(entry.set.synthetic for entry in member.recordings)
    return Document(
        member.person.id, subtitle, synthetic, list(filter(None, [first, *sections, _notes(study, member)]))
    )
