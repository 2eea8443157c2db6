"""One person's quiet-standing trials."""

from typing import Any

from plantar_dash.analyses.sway.documents import trials as about
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/trials"


def _correct_button(entry: Entry) -> Any:
    return ui.go("Correct", companion.correction_address(entry), primary=False)


def _left_out_notices(member: Member) -> list[Any]:
    notices = []
    for entry in member.of_kind("sway"):
        if reason := reason_left_out(entry):
            notices.append(ui.notice(f"{entry.file} is left out. {reason}", "warning", _correct_button(entry)))
    return notices


def _content(study: Study, member: Member, query: Query) -> list[Any]:
    notices = _left_out_notices(member)
    own = about.trials_of(study, member)
    if not own:
        return notices
    by_id = {str(one.entry.id): one for one in own}
    chosen = by_id.get(query.get("trial", ""), own[-1])
    names = {entry_id: one.name for entry_id, one in by_id.items()}
    tools = [ui.view_choice("trial", "Trial", names, str(chosen.entry.id)), _correct_button(chosen.entry)]
    area, velocity, _ = about.measure_words(chosen.trial)
    finding = ui.finding(
        f"This trial sways over {area} cm², at {velocity} cm/s.",
        f"Participant {member.person.id}; {chosen.name}; from {chosen.entry.file}.",
    )
    content = [finding, *notices, sections.card(about.trial_section(chosen), tools)]
    if len(own) > 1:
        content.append(sections.card(about.all_trials_section(own)))
    return content


def layout(study: Study, query: Query) -> list[Any]:
    members = [member for member in roster(study) if member.of_kind("sway")]
    if not members:
        return tabs.page(PATH, frame.no_trials())
    member, chooser = companion.chosen_person(members, query)
    synthetic = any(entry.set.synthetic for entry in member.of_kind("sway"))
    content = _content(study, member, query)
    return tabs.page(PATH, *content, synthetic=synthetic, middle=chooser, **frame.passed_on(query))
