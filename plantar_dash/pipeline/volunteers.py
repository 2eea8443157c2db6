"""Saying which of a study's groups is the volunteers."""

from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import NOBODY, Groups, groups_among
from plantar_dash.model.wording import listing
from plantar_dash.study import audit, participants, volunteers
from plantar_dash.study.store import Study


def groups_of_study(study: Study) -> Groups:
    return groups_among(participants.everyone(study).values(), volunteers.chosen(study))


def _audit_words(choice: str | None) -> str:
    if choice is None:
        return "Let the groups' names decide which is the volunteers"
    if choice == NOBODY:
        return "Set no group as the volunteers"
    return f"Set the group “{choice}” as the volunteers"


def choose_volunteers(study: Study, choice: str | None) -> None:
    """`choice` is a group's name, `NOBODY`, or None to go by the groups' names."""
    with study.transaction():
        if choice:
            groups = groups_of_study(study)
            group = groups.called(choice)
            if group is None:
                remedy = f"Choose among {listing(groups.names)}." if groups.names else "Add a sheet with groups first."
                raise Refused(f"Nobody belongs to a group “{choice}”. {remedy}")
            choice = group
        if choice != volunteers.chosen(study):
            volunteers.store(study, choice)
            audit.record(study, "correction", _audit_words(choice))


def volunteers_words(study: Study) -> str:
    chosen = volunteers.chosen(study)
    group = groups_of_study(study).volunteers
    if group:
        why = "by its name" if chosen is None else "as staff chose"
        return f"The group “{group}” serves as the volunteers, {why}."
    if chosen is None:
        return "No one group is named like volunteers, so none serves as them until staff choose it."
    if chosen == NOBODY:
        return "No group serves as the volunteers, as staff chose."
    return f"Staff chose the group “{chosen}” as the volunteers, but nobody belongs to it any more."
