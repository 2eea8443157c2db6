"""A participant's report."""

from dataclasses import replace
from datetime import date

from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.document import fitting_section
from plantar_dash.analyses.person import pressure
from plantar_dash.analyses.person import sections as person
from plantar_dash.analyses.person.history import risk_facts
from plantar_dash.analyses.person.opening import opening_sentences
from plantar_dash.analyses.person.regions import regions_section
from plantar_dash.analyses.person.timeline import timeline_section
from plantar_dash.analyses.person.views import PersonView, VisitView, view_person, view_visits
from plantar_dash.analyses.person.visits import Visit, visits
from plantar_dash.analyses.person.volunteers import visit_and_range
from plantar_dash.analyses.sway.documents import trials
from plantar_dash.analyses.thermal.documents import person as thermal_person
from plantar_dash.model.wording import date_words, in_few_lines, local_day
from plantar_dash.pipeline.roster import Member, without_others
from plantar_dash.present.document import Document, Fact, Picture, Section
from plantar_dash.study import notes
from plantar_dash.study.store import Study

_MOST_SESSIONS = 8
_MOST_NOTES = 2
_MOST_NOTE_LINES = 12
_NOTE_LINE_LETTERS = 58
_PICTURE_PX = 236
_BESIDE_PX = 190
_PROFILE_PX = 160


def _notes(study: Study, member: Member) -> Section | None:
    """A note that mentions somebody else goes into the file without their ID."""
    if not (own := notes.of_participant(study, member.key)):
        return None
    hide = without_others(study, member)
    latest = [
        Fact(local_day(note.at), in_few_lines(hide(note.text), _MOST_NOTE_LINES, _NOTE_LINE_LETTERS))
        for note in own[:_MOST_NOTES]
    ]
    return Section("Latest notes", facts=latest)


def _fitting(study: Study, member: Member) -> Section | None:
    fitting = fitting_of(study, member)
    return fitting_section(fitting, without_others(study, member)) if fitting.after else None


def _up_to(every: list[Visit], last: Visit, most: int) -> list[Visit]:
    """The latest visits of one set of recordings, which end with `last`."""
    until_last = every[: every.index(last) + 1]
    return [visit for visit in until_last if visit.set == last.set][-most:]


def _feet(view: VisitView, height: int, profiles: list[Picture]) -> Section:
    picture = pressure.visit_picture(view, height)
    row = [picture, *profiles] if picture else profiles
    return Section(
        f"Feet: {view.visit}",
        pictures=[row] if row else [],
        notes=[*pressure.picture_key([view]), *pressure.doubts([view])],
    )


def _findings(study: Study, member: Member, view: PersonView) -> list[str]:
    """The headline, and then the rest."""
    headline, *sentences = opening_sentences(view, [one.finding for one in attention.of_member(study, member).raised])
    sentences += [person.profile_finding(view.profiled), person.reference_words(view.profiled)]
    return [headline, " ".join(filter(None, sentences))]


def participant_report(
    study: Study, member: Member, visit_name: str | None = None, analysis_id: int | None = None
) -> Document:
    """It holds no other participant's identifier or individual data."""
    temperature = thermal_person.section(study, member, 160)
    sections: list[Section | None] = []
    if every := visits(member):
        view = view_person(study, every, visit_name, analysis_id)
        profiled = view.profiled
        lead = _findings(study, member, view)
        sections.append(_feet(view.shown, _PICTURE_PX, person.profile_pictures(profiled, "mean", _PROFILE_PX)))
        if view.beside:
            sections.append(_feet(view.beside, _BESIDE_PX, profiles=[]))
        if view.shown.measured:
            sections.append(pressure.measures_section(view.shown, on_paper=True))
        compared, usual = visit_and_range(study, view, member.key)
        if usual and usual.regions and (regions := regions_section(compared, usual, on_paper=True)):
            # A second pair of feet takes the room of this chart, whose sentences stay.
            sections.append(replace(regions, pictures=[]) if view.beside else regions)
        most_sessions = _MOST_SESSIONS // 2 if temperature else _MOST_SESSIONS  # So that it all fits on two pages.
        sessions = _up_to(every, profiled.visit, most_sessions)
        if len(sessions) > 1:
            views = view_visits(study, sessions, analysis_id)
            sections.append(timeline_section(views, on_paper=True))
        sections += [_fitting(study, member), temperature]
    else:
        lead = ["There is no pressure recording that can be analysed."]
        sections += [temperature, trials.section(study, member)]  # Beside pressure, sway would need a third page.
    sections = [Section("", lead, risk_facts(study, member)), *sections, _notes(study, member)]
    subtitle = f"Plantar pressure report · printed {date_words(date.today().isoformat())}"
    if member.person.withdrawn:
        subtitle += " · withdrawn from the study"
    is_synthetic = any(entry.set.synthetic for entry in member.recordings)
    return Document(member.person.id, subtitle, is_synthetic, [section for section in sections if section])
