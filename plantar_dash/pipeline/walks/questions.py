"""What must be settled before a walk is filed under the person for whom it was given."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import SIDES, Entry
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.walks.reading import WalkFoot
from plantar_dash.study import erasure, participants
from plantar_dash.study.store import Study

PREFIX = "walk-"


def _confirm(message: str, topic: str, consent: str, answers: Mapping[str, str]) -> None:
    if answers.get(PREFIX + topic) != "yes":
        raise NeedsInput(message, Question(PREFIX + topic, {"yes": consent}))


def require_not_erased(study: Study, key: str, feet: list[WalkFoot]) -> None:
    if not erasure.latest_number(study):
        return
    marks = [key, *(foot.label.key for foot in feet if foot.label.identity == "stated")]
    marks += [foot.recording.samples.digest() for foot in feet if not foot.is_blank]
    if erasure.recognise(study, *marks):
        raise Refused("This file holds data of a participant who was erased, or bears their name, so it was not kept.")


def _has_id(text: str, key: str) -> bool:
    """A number or a single letter in a file's name may mean anything."""
    if key not in text or key.isdigit() or len(key) < 2:
        return False
    return bool(re.search(rf"(?<![^\W_]){re.escape(key)}(?=[lr]?(?![^\W_]))", text))


def _without_digits(key: str) -> str:
    return re.sub(r"\d", "", key)


def _others_named(study: Study, key: str, foot: WalkFoot) -> set[str]:
    """People of the study, and IDs that are built like this person's."""
    everyone = participants.everyone(study)
    path = foot.file.path.casefold()
    named = {person.id for other, person in everyone.items() if _has_id(path, other) and not _has_id(key, other)}
    is_like_an_id = foot.label.key in everyone or _without_digits(foot.label.key) == _without_digits(key)
    if foot.label.identity != "guessed" and is_like_an_id and foot.label.key != key:
        named.add(everyone[foot.label.key].id if foot.label.key in everyone else foot.label.participant)
    return named


def confirm_owner(study: Study, participant: str, feet: list[WalkFoot], answers: Mapping[str, str]) -> None:
    key = participant_key(participant)
    for foot in feet:
        if others := _others_named(study, key, foot):
            message = f"{foot.file_name} names {listing(sorted(others))}, but you are adding it to {participant}."
            _confirm(message, "owner", f"It is {participant}'s walk", answers)


def confirm_move(participant: str, twins: list[Entry], answers: Mapping[str, str]) -> None:
    """One walk cannot be two people's."""
    if twins:
        owners = listing(sorted({twin.label.participant for twin in twins}))
        message = f"This walk is already stored for {owners}."
        _confirm(message, "move", f"It is {participant}'s: delete it from {owners}", answers)


def confirm_footwear(footwear: str, feet: list[WalkFoot], answers: Mapping[str, str]) -> None:
    for foot in feet:
        if foot.label.footwear not in (None, footwear):
            message = f"{foot.file_name} gives the footwear as “{foot.label.footwear}”, not “{footwear}”."
            _confirm(message, "footwear", f"It was “{footwear}”", answers)


def with_sides(feet: list[WalkFoot], answers: Mapping[str, str]) -> list[WalkFoot]:
    """A side that was detected from the footprint is asked too, if the walk would then have that side twice."""
    feet_by_side = Counter(foot.label.side for foot in feet)
    sided = []
    for number, foot in enumerate(feet, 1):
        if foot.label.side and not (foot.label.side_detected and feet_by_side[foot.label.side] > 1):
            sided.append(foot)
            continue
        question = Question(f"{PREFIX}side-{number}", {side: f"{side.capitalize()} foot" for side in SIDES})
        side = next((side for side in SIDES if side == answers.get(question.key)), None)
        if side is None:
            name = foot.file_name
            if sum(other.file is foot.file for other in feet) > 1:
                name += f" ({foot.label.trial})"
            raise NeedsInput(f"{name} does not say which foot it is of.", question)
        label = replace(foot.label, side=side, side_detected=False)
        sided.append(replace(foot, recording=replace(foot.recording, label=label)))
    return sided


def confirm_one_walk(footwear: str, feet: list[WalkFoot], answers: Mapping[str, str]) -> None:
    """Walks before and after a change, given together, must not be averaged unasked."""
    has_a_side_twice = len({foot.label.side for foot in feet}) < len(feet)
    minutes = {foot.label.time[:5] for foot in feet if foot.label.time}
    if has_a_side_twice or len(minutes) > 1:
        message = (
            "These are several recordings, and would count as one walk. If the footwear was changed between them, "
            "add them one at a time instead."
        )
        _confirm(message, "trials", f"They are all in the same “{footwear}”", answers)
