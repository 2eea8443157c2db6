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
    A sheet's outcome has the answers that it is `read_with`, and the events that it made in `ulcer_ids`.
    One that `is_rereading` added no file, and so leaves nothing to undo.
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
    read_with: tuple[tuple[str, str], ...] | None = None
    ulcer_ids: tuple[int, ...] = ()
    is_rereading: bool = False

    @property
    def file(self) -> str:
        return file_name(self.path, self.named_folders)
