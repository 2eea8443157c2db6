"""What an import tells the user about the recordings that it added."""

from collections import Counter

from plantar_dash.model.recording import Entry, Flag
from plantar_dash.model.wording import count
from plantar_dash.study import recordings
from plantar_dash.study.store import Study


def _as_stored(study: Study, added: list[Entry]) -> list[Entry]:
    """With the flags that rest on a foot's other recordings."""
    keys = {entry.label.key for entry in added if entry.quality.sensor_use.silent_bits}
    stored = {(one.label.slot, one.digest): one for key in keys for one in recordings.of_participant(study, key)}
    return [stored.get((entry.label.slot, entry.digest), entry) for entry in added]


def _flag_words(flags: list[Flag]) -> str:
    kinds = ", ".join(dict.fromkeys(flag.kind for flag in flags))
    detail = flags[0].words if len(flags) == 1 else "The recording's page has the details."
    return f"Flagged and kept: {kinds}. {detail}"


def doubts_about(study: Study, added: list[Entry]) -> list[str]:
    reasons = Counter(entry.quality.unusable for entry in added if entry.quality.unusable)
    doubts = [f"{count(feet, 'foot')} left out of analyses: {reason}" for reason, feet in reasons.items()]
    usable = [entry for entry in _as_stored(study, added) if not entry.quality.unusable]
    if any(entry.label.side_detected for entry in usable):
        doubts.append("The file gives no side, so it was detected from the footprint; please confirm it.")
    if any(entry.label.side is None and entry.kind not in ("sway", "thermogram") for entry in usable):
        doubts.append("The file does not say left or right; please set it.")
    if flags := [flag for entry in usable for flag in entry.quality.flags]:
        doubts.append(_flag_words(flags))
    return doubts


def what_was_added(added: list[Entry]) -> str:
    if len(added) == 1:
        return f"{added[0].title}."
    people = len({entry.label.key for entry in added})
    whose = added[0].label.participant if people == 1 else count(people, "person")
    noun = "foot" if len({entry.kind for entry in added}) == 1 else "recording"
    return f"{count(len(added), noun)} of {whose}."
