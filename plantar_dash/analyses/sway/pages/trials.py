"""One person's quiet-standing trials."""

from typing import Any

from plantar_dash.analyses.sway.documents import trials as about
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.roster import roster
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/trials"


def layout(study: Study, query: Query) -> list[Any]:
    if not (members := [member for member in roster(study) if member.of_kind("sway")]):
        return tabs.page(PATH, frame.no_trials())
    member, chooser = companion.chosen_person(members, query)
    content: list[Any] = [
        ui.notice(
            f"{entry.file} is left out. {reason}",
            "warning",
            ui.go("Correct", companion.correction_address(entry), primary=False),
        )
        for entry in member.of_kind("sway")
        if (reason := reason_left_out(entry))
    ]
    if own := about.trials_of(study, member):
        entry, words, trial = next((one for one in own if str(one[0].id) == query.get("trial")), own[-1])
        shown = about.trial_section(trial, words)
        tools = [
            ui.view_choice("trial", "Trial", {str(one.id): said for one, said, _ in own}, str(entry.id)),
            ui.go("Correct", companion.correction_address(entry), primary=False),
        ]
        area, velocity, _ = (fact.value for fact in shown.facts)
        finding = ui.finding(
            f"This trial sways over {area} cm², at {velocity} cm/s.",
            f"Participant {member.person.id}; {words}; from {entry.file}.",
        )
        others = sections.card(about.all_trials_section(own)) if len(own) > 1 else None
        content = [finding, *content, sections.card(shown, tools), others]
    synthetic = any(entry.set.synthetic for entry in member.of_kind("sway"))
    return tabs.page(
        PATH, *content, synthetic=synthetic, middle=chooser, analysis=query.get("analysis"), run=query.get("run")
    )
