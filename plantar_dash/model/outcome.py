"""What became of one file in an import."""

from dataclasses import dataclass, field
from typing import Literal

from plantar_dash.model.errors import Question
from plantar_dash.model.file_names import file_name

Status = Literal["imported", "duplicate", "skipped", "needs-input", "refused"]


@dataclass(frozen=True)
class Outcome:
    """A file that waits for an answer to `question` is held in the study under its `sha256`.

    `uploader` and `answered_by` are owners (see `Actor.owner`). Only what follows an answer has the latter.
    `people` are the keys of those whom the file names, and `quoted` the keys and stored recordings that `reason` names.
    """

    path: str
    status: Status
    reason: str
    question: Question | None = None
    sha256: str | None = None
    id: int = 0
    batch: str = ""
    uploader: str = ""
    answered_by: str | None = None
    people: tuple[str, ...] = ()
    quoted: tuple[str, ...] = ()
    named_folders: int = field(default=0, compare=False)

    @property
    def file(self) -> str:
        return file_name(self.path, self.named_folders)
