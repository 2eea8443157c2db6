"""The log of imported files, and the user's standing answers."""

from collections.abc import Callable
from dataclasses import replace

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.outcome import Outcome
from plantar_dash.study.store import Study


def _outcomes(study: Study, condition: str, *parameters: object) -> list[Outcome]:
    rows = study.rows(f"SELECT id, data FROM outcomes WHERE {condition} ORDER BY id", *parameters)
    return [replace(from_json(data, Outcome), id=outcome_id) for outcome_id, data in rows]


def add(study: Study, batch: str, outcome: Outcome) -> None:
    """A new attempt at a file settles an earlier refusal of it. A held file waits for its own answer."""
    study.write(
        "UPDATE outcomes SET needs_attention = 0 WHERE needs_attention AND path = ?1 "
        "AND coalesce(json_extract(data, '$.sha256'), ?2) IS ?2",
        outcome.path,
        outcome.sha256,
    )
    study.write(
        "INSERT INTO outcomes (batch, path, needs_attention, data, who) VALUES (?, ?, ?, ?, ?)",
        batch,
        outcome.path,
        outcome.status in ("refused", "needs-input"),
        to_json(outcome),
        ACTOR.get().owner,
    )


def latest_batch_name(study: Study) -> str | None:
    rows = study.rows("SELECT batch FROM outcomes WHERE who = ? ORDER BY id DESC LIMIT 1", ACTOR.get().owner)
    return rows[0][0] if rows else None


def latest_batch(study: Study) -> list[Outcome]:
    """The actor's own, with only the last attempt at a file that was held."""
    found = _outcomes(study, "batch = ?", latest_batch_name(study))
    last = {one.path: one for one in found}
    held = {one.path for one in found if one.question and one.sha256}
    return [one for one in found if one.path not in held or one is last[one.path]]


def needing_attention(study: Study) -> list[Outcome]:
    return _outcomes(study, "needs_attention")


def dismiss_refusals(study: Study) -> None:
    study.write("UPDATE outcomes SET needs_attention = 0 WHERE json_extract(data, '$.status') = 'refused'")


def answers(study: Study) -> dict[str, str]:
    return dict(study.rows("SELECT key, answer FROM answers"))


def remember_answer(study: Study, key: str, answer: str) -> None:
    study.write("INSERT OR REPLACE INTO answers VALUES (?, ?)", key, answer)


def forget_answer(study: Study, key: str) -> None:
    study.write("DELETE FROM answers WHERE key = ?", key)


def delete(study: Study, concerns: Callable[[Outcome], bool]) -> None:
    study.db.executemany("DELETE FROM outcomes WHERE id = ?", [(o.id,) for o in _outcomes(study, "1") if concerns(o)])
