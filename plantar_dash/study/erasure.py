"""Removing every trace of a participant from the catalogue and the disk. See workflows/erasure.py for what goes."""

import hmac
import re
from collections.abc import Callable, Iterable

from plantar_dash.study import results, stored_files
from plantar_dash.study.store import Study


def mention_of(ids: Iterable[str]) -> re.Pattern[str]:
    """Any of these IDs as a whole word, so that P1 does not match P10, nor 007 the number 1.007."""

    def pattern(name: str) -> str:
        before = r"(?<![^\W_])" + r"(?<!\d[.,])" * name[0].isdigit()
        return before + re.escape(name) + (r"(?![^\W_])" if name[-1].isalpha() else r"(?!\d)")

    return re.compile("|".join(map(pattern, sorted(ids))) or "(?!)", re.IGNORECASE)


def mention_in_free_text(ids: Iterable[str]) -> re.Pattern[str]:
    """A bare number such as 66 may be anybody's age, so only telling IDs are looked for in others' data."""
    return mention_of(name for name in ids if len(name) > 3 or re.fullmatch(r"\D+\d+|0\d\d", name))


def disguise(study: Study) -> Callable[[str], str]:
    """A one-way function, salted so that its results mean nothing outside this study."""
    salt = study.rows("SELECT value FROM facts WHERE name = 'salt'")[0][0].encode()
    return lambda text: hmac.new(salt, text.encode(), "sha256").hexdigest()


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
        backup.unlink()
    with study.transaction():  # Any draft that exists while the study is locked was left by a crash.
        for draft in study.temporary.glob("tmp*"):
            if draft.is_file():
                draft.unlink(missing_ok=True)
    study.write("VACUUM")
    study.write("UPDATE erasures SET purged = 1 WHERE id <= ?", pending)
