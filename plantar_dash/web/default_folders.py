"""Where the study and the demo live when no folder is named."""

import os
from pathlib import Path

import platformdirs

_EARLIER_NAME = "plantar-dash"
# The Microsoft Store's Python redirects what it writes under AppData to here, and deletes it all when it is removed.
_STORE_PYTHONS = "Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local"


def _visible_home() -> Path:
    """Not in Documents or on the Desktop, which OneDrive and iCloud often copy to a cloud."""
    return Path.home() / "Plantar Dash"


def _is_in_use(folder: Path) -> bool:
    """A damaged study counts too, so that a new and empty one never hides it."""
    return folder.is_dir() and any(folder.iterdir())


def _last_change_s(folder: Path) -> float:
    return max(path.stat().st_mtime for path in folder.iterdir())


def default_folder(name: str) -> Path:
    """Version 0.2.0 used the hidden folder for applications' data, so one that is in use there is still found."""
    if home := os.environ.get("PLANTAR_DASH_HOME"):
        return Path(home) / name
    visible = _visible_home() / name
    app_data = platformdirs.user_data_path()
    for folder in (visible, app_data / _EARLIER_NAME / name):
        if _is_in_use(folder):
            return folder
    redirected = filter(_is_in_use, app_data.glob(f"{_STORE_PYTHONS}/{_EARLIER_NAME}/{name}"))
    return max(redirected, key=_last_change_s, default=visible)


def advice_to_move(folder: Path) -> str | None:
    if not folder.match(f"{_STORE_PYTHONS}/{_EARLIER_NAME}/study"):
        return None
    return (
        "Windows deletes that folder when the Microsoft Store's Python is removed or reset. "
        f"Stop the dashboard and move the folder into {_visible_home()}, where it will be found."
    )
