"""Removing every trace of a participant from the catalogue and the disk. See workflows/erasure for what goes."""

import hmac
from collections.abc import Callable, Iterable

from plantar_dash.study import corrections, disk, findings, results, stored_files
from plantar_dash.study.store import Study


def disguise(study: Study) -> Callable[[str], str]:
    """A one-way function, salted so that its results mean nothing outside this study."""
    salt = study.rows("SELECT value FROM facts WHERE name = 'salt'")[0][0].encode()
    return lambda text: hmac.new(salt, text.encode(), "sha256").hexdigest()


def row_mark(number: str) -> str:
    """Stands for a sheet's row under any spelling of a numbered ID, such as 7 for 007."""
    return f"row {number}"


def delete_rows(study: Study, keys: Iterable[str]) -> None:
    """What the catalogue holds under these keys, apart from recordings."""
    for key in keys:
        study.write("DELETE FROM participants WHERE key = ?", key)
        study.write("DELETE FROM notes WHERE participant = ?", key)
        study.write("DELETE FROM sites WHERE participant = ?", key)
        study.write("DELETE FROM events WHERE participant = ?", key)
        study.write("DELETE FROM edits WHERE kind = ? AND key = ?", corrections.PARTICIPANT, key)
        study.write("DELETE FROM sheet_people WHERE participant = ?", key)
        findings.erase(study, key)
        study.write("DELETE FROM fittings WHERE participant = ?", key)


def remember(study: Study, key_and_digests: Iterable[str]) -> None:
    """Keep just enough to recognise this person's ID or samples if they come again."""
    number = study.write("INSERT INTO erasures DEFAULT VALUES")
    for text in key_and_digests:
        study.write("INSERT OR REPLACE INTO erased VALUES (?, ?)", disguise(study)(text), number)


def recognise(study: Study, *keys_or_digests: str) -> int | None:
    """The number of the erasure that any of these belongs to."""
    if not study.rows("SELECT 1 FROM erased LIMIT 1"):
        return None
    found = (study.rows("SELECT erasure FROM erased WHERE mark = ?", disguise(study)(text)) for text in keys_or_digests)
    return next((rows[0][0] for rows in found if rows), None)


def latest_number(study: Study) -> int:
    return int(study.rows("SELECT coalesce(max(id), 0) FROM erasures")[0][0])


def forget(study: Study, number: int) -> None:
    study.write("DELETE FROM erased WHERE erasure = ?", number)


def purge(study: Study) -> None:
    """Finish any erasure whose rows are gone but whose bytes may remain. Safe to repeat after a crash."""
    if not (pending := study.rows("SELECT max(id) FROM erasures WHERE NOT purged")[0][0]):
        return
    stored_files.delete_released_files(study)
    results.delete_unlisted_arrays(study)
    for backup in study.folder.glob("before-format-*"):
        disk.delete(backup)
    with study.transaction():  # Any draft that exists while the study is locked was left by a crash.
        for draft in study.temporary.glob("tmp*"):
            if draft.is_file():
                disk.delete(draft)
    study.write("VACUUM")
    study.write("UPDATE erasures SET purged = 1 WHERE id <= ?", pending)
