"""Erasing a person from the stored originals, and from the files that wait for an answer or for their import."""

from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from plantar_dash.model.content import Content, content_at, sha256_of
from plantar_dash.model.errors import Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.pipeline import uploads
from plantar_dash.pipeline.erasure.files import Examined, examine, without_them
from plantar_dash.pipeline.erasure.identity import Identity
from plantar_dash.readers.batch import list_items
from plantar_dash.study import outcomes, recordings
from plantar_dash.study.blanking import Blanker
from plantar_dash.study.store import Study

NO_ORIGINAL = b"The original was deleted when a participant who shared it was erased.\n"


@dataclass(frozen=True)
class Originals:
    """Stored files by their hash. `touched` are other people's, which hold their data or may hold their ID."""

    own: set[str]
    shared: set[str]
    touched: dict[str, Examined]


def _examined(
    study: Study, sha256: str, path: str, who: Identity, *, is_stored: bool, read_with: dict[str, str] | None = None
) -> Examined:
    data: Content = b""
    with suppress(OSError):  # A lost file must not stand in the way of an erasure.
        data = content_at(study.originals / sha256)
    file = examine(study, path, data, who, is_stored=is_stored, read_with=read_with)
    return replace(file, is_damaged=sha256_of(data) != sha256)


def _with_unlisted_people(study: Study) -> set[str]:
    """Format 1 did not list somebody whose rows in a shared table all repeated stored recordings."""
    earlier = (one for one in outcomes.everything(study) if one.sha256 and not one.people)
    return {str(one.sha256) for one in earlier if "Already in the study" in one.reason}


def find_originals(study: Study, who: Identity) -> Originals:
    file_of = recordings.files_of_recordings(study)
    listed = recordings.people_in_files(study)
    paths = {one.sha256: one.path for one in outcomes.everything(study)}
    read_with = recordings.answers_by_file(study)
    owners = defaultdict(set)
    suspects = set(listed) | (_with_unlisted_people(study) & set(file_of.values()))
    for entry in recordings.entries(study, None):
        sha256 = file_of[entry.id]
        owners[sha256].add(entry.label.key)
        paths[sha256] = entry.path
        if {entry.label.key, (entry.imported_as or entry.label).key} & who.keys:
            suspects.add(sha256)
    found = Originals(set(), set(), {})
    for sha256 in suspects:
        people = owners[sha256] or listed[sha256]
        if people <= who.keys:
            found.own.add(sha256)
            continue
        file = _examined(study, sha256, paths.get(sha256, ""), who, is_stored=True, read_with=read_with.get(sha256))
        found.touched[sha256] = file
        is_listed = listed.get(sha256, set()) & who.keys and not owners[sha256]
        if file.theirs or who.key in owners[sha256] or is_listed:
            found.shared.add(sha256)
    return found


def erase_from_originals(study: Study, found: Originals, who: Identity, blanker: Blanker) -> dict[str, str]:
    """Returns the new hash of each rewritten file. Those who shared a file that cannot be cut keep their samples."""
    new_hashes = {}
    for sha256, file in found.touched.items():
        data = without_them(study, file, blanker)
        if data is None or (sha256 in found.shared and not file.theirs):
            data = NO_ORIGINAL
        if data != file.data:
            recordings.replace_file(study, sha256, data, set(who.keys))
            new_hashes[sha256] = sha256_of(data)
    return new_hashes


def find_waiting(study: Study, who: Identity) -> list[tuple[Outcome, Examined]]:
    """Every held file."""
    held = (one for one in outcomes.needing_attention(study) if one.sha256)
    return [(one, _examined(study, str(one.sha256), one.path, who, is_stored=False)) for one in held]


def _holds_them(study: Study, path: str, place: Path, who: Identity) -> bool:
    with ExitStack() as open_archives:
        for item in list_items([(path, place)], open_archives):
            data: Content = b""
            with suppress(Refused):
                data = item.load() if item.load else b""
            if examine(study, item.path, data, who, is_stored=False).theirs:
                return True
    return False


def discard_uploads(study: Study, who: Identity) -> None:
    """Of uploads that have not been imported yet, the files that hold their data. The sender is told."""
    uploads.discard_unfinished(study)
    for path, place in uploads.unimported(study):
        if uploads.owner_of(place) in who.keys or _holds_them(study, path, place, who):
            uploads.discard_file(place)
