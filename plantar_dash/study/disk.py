"""Replacing and deleting files. Windows refuses both while anybody has the file open, as virus scanners briefly do."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_S = 10
_PAUSE_S = 0.05
# Windows' codes for access denied, a sharing violation, a lock violation, and a folder whose files have yet to go.
_HELD = (5, 32, 33, 145)


def patiently(act: Callable[[], T]) -> T:
    """Tries again while another program holds the file. Any other error is raised at once."""
    give_up_s = time.monotonic() + _PATIENCE_S
    while True:
        try:
            return act()
        except OSError as error:
            if not _may_pass(error) or time.monotonic() > give_up_s:
                raise
        time.sleep(_PAUSE_S)


def _may_pass(error: OSError) -> bool:
    if not hasattr(error, "winerror"):
        return False
    return error.winerror in _HELD or isinstance(error, PermissionError)  # `open` gives no code of Windows' own.


def replace(source: Path, target: Path) -> None:
    patiently(lambda: source.replace(target))


def delete(path: Path) -> None:
    """A file that has gone already is no error."""
    patiently(lambda: path.unlink(missing_ok=True))


def delete_folder(folder: Path) -> None:
    """All that can go has gone, even if this raises."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(FileNotFoundError):
        patiently(lambda: shutil.rmtree(folder))
