"""Whom the handles in a filter stand for."""

from collections import defaultdict

from plantar_dash.model.arrays import from_json
from plantar_dash.model.participant import participant_key
from plantar_dash.pipeline.roster import handles
from plantar_dash.study import corrections, recordings
from plantar_dash.study.store import Study


def _corrected_keys(study: Study) -> dict[str, set[str]]:
    """By a recording's id, every key that a correction has given it, even if that was undone."""
    keys = defaultdict(set)
    for correction in corrections.log(study):
        for change in correction.changes:
            if (change.kind, change.field) == (corrections.RECORDING, "participant") and change.after:
                keys[change.key].add(participant_key(from_json(change.after, str)))
    return keys


def keys_named_by(study: Study, named_handles: tuple[str, ...]) -> set[str]:
    """Today's keys. Somebody whose ID has been corrected since is still the one who was meant."""
    entries = recordings.entries(study, None)
    in_use = {entry.label.key for entry in entries}
    corrected = _corrected_keys(study)
    todays_keys = defaultdict(set)
    for entry in entries:
        former = {(entry.imported_as or entry.label).key, *corrected.get(str(entry.id), ())} - in_use
        for key in (entry.label.key, *former):
            todays_keys[key].add(entry.label.key)
    handle = handles(study)
    return {today for key, own in todays_keys.items() if handle(key) in named_handles for today in own}
