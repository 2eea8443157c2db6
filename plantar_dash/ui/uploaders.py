"""Words for whose upload a file was, on a server where several people upload."""

from collections.abc import Sequence

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.wording import listing


def are_own(files: Sequence[Outcome]) -> bool:
    return all(file.uploader == ACTOR.get().owner for file in files)


def name_of(owner: str) -> str:
    if owner == ACTOR.get().owner:
        return "you"
    return owner or "somebody without an account"


def named(files: Sequence[Outcome]) -> str:
    return listing(dict.fromkeys(name_of(file.uploader) for file in files))


def whose_answer(files: Sequence[Outcome]) -> str:
    return "your answer" if are_own(files) else f"an answer, uploaded by {named(files)}"
