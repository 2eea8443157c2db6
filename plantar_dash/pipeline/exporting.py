"""Whether something may be taken out of the study, and whom it concerns. Asked at the moment of each download."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import erasure, participants, recordings, results
from plantar_dash.study.store import Study

ANALYSIS_WITHDRAWN = "Somebody in this analysis has withdrawn. Run it again without them, then download that."


@dataclass(frozen=True)
class Basis:
    """One thing that a page rests on: the `consent_stamp` at its drawing, an analysis, or people by their handles."""

    stamp: str | None = None
    analysis: int | None = None
    person: str | None = None
    people: tuple[str, ...] = ()


def consent_stamp(study: Study) -> str:
    """Changes with every withdrawal and erasure, and says nothing of whose it was."""
    return erasure.disguise(study)(to_json([participants.withdrawn_keys(study), erasure.latest_number(study)]))[:16]


def people_of_analysis(study: Study, result_id: int) -> list[str]:
    """Under the IDs that its recordings have today. Refuses an analysis that may not be downloaded."""
    if results.get(study, None, result_id) is None:
        raise Refused("This analysis has been deleted. Choose another, or run it again.")
    if rests_on_withdrawn(study, result_id):
        raise Refused(ANALYSIS_WITHDRAWN)
    used = results.recordings_in(study, result_id)
    keys = {entry.label.key for entry in recordings.entries(study, None) if entry.id in used}
    keys |= participants.everyone(study).keys() & set(results.people_in(study, result_id))
    return sorted(keys)


def people_of_page(study: Study, marks: Sequence[Basis]) -> set[str]:
    """Refuses a page from which nothing may be saved."""
    if {mark.stamp for mark in marks if mark.stamp} != {consent_stamp(study)}:
        raise Refused("Who takes part in the study has changed since this page was drawn. Reload it, then save again.")
    handles = {handle for mark in marks for handle in (mark.person, *mark.people)}
    shown = [member for member in roster(study) if member.handle in handles]
    if any(member.person.withdrawn for member in shown):
        raise Refused("This participant has withdrawn, so their tables and figures cannot be saved.")
    keys = {member.key for member in shown}
    for result_id in {mark.analysis for mark in marks if mark.analysis}:
        keys.update(people_of_analysis(study, result_id))
    return keys


def owners_of(study: Study, addresses: Sequence[str]) -> list[str | None]:
    """For each address in the dashboard, the key of the person or of the recording that it leads to."""
    members = roster(study)
    by_handle = {member.handle: member.key for member in members}
    by_recording = {str(entry.id): member.key for member in members for entry in member.recordings}
    queries = (dict(parse_qsl(urlsplit(address).query)) for address in addresses)
    return [by_handle.get(query.get("person", "")) or by_recording.get(query.get("recording", "")) for query in queries]
