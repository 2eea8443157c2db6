"""The log of imported files, and the user's standing answers."""

from dataclasses import replace

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.errors import Question
from plantar_dash.model.file_names import folders_needed
from plantar_dash.model.outcome import Outcome
from plantar_dash.study.store import Study


def _outcomes(study: Study, condition: str, *parameters: object) -> list[Outcome]:
    rows = study.rows(f"SELECT id, batch, who, data FROM outcomes WHERE {condition} ORDER BY id", *parameters)
    return [
        replace(from_json(data, Outcome), id=outcome_id, batch=batch, uploader=uploader)
        for outcome_id, batch, uploader, data in rows
    ]


def _is_attempt_at(held: Outcome, later: Outcome) -> bool:
    if not (held.question and held.sha256) or later.path != held.path:
        return False
    if later.sha256 is None:  # A refusal keeps no hash.
        return later.batch == held.batch
    return later.sha256 == held.sha256


def add(study: Study, batch: str, outcome: Outcome) -> None:
    """A new attempt at a file settles an earlier refusal of it. A held file waits for its own answer.

    A file that is answered for stays its uploader's, whoever answers.
    """
    outcome = replace(outcome, batch=batch, uploader=ACTOR.get().owner)
    for held in _outcomes(study, "needs_attention AND path = ? AND batch = ?", outcome.path, batch):
        if _is_attempt_at(held, outcome):
            outcome = replace(outcome, uploader=held.uploader, answered_by=ACTOR.get().owner)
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
        outcome.uploader,
    )


def close_question(study: Study, question: Question, reason: str) -> None:
    """For files that were not kept, so that no new attempt follows the answer."""
    for asked in _outcomes(study, "json_extract(data, '$.question.key') = ?", question.key):
        closed = replace(asked, status="skipped", reason=reason, question=None, answered_by=ACTOR.get().owner)
        study.write("UPDATE outcomes SET needs_attention = 0, data = ? WHERE id = ?", to_json(closed), asked.id)


def _latest_upload(study: Study) -> tuple[str | None, int]:
    """The batch that the actor began last, and its first outcome's id. An answer makes no upload the latest."""
    beginnings = "SELECT batch, who, min(id) AS first FROM outcomes GROUP BY batch"
    query = f"SELECT batch, first FROM ({beginnings}) WHERE who = ? ORDER BY first DESC LIMIT 1"
    rows = study.rows(query, ACTOR.get().owner)
    return rows[0] if rows else (None, 0)


def _as_it_stands(study: Study, outcome: Outcome) -> Outcome:
    """What has become of a held file: by an answer, or because somebody has uploaded it again."""
    if not outcome.question:
        return outcome
    latest = outcome
    for later in _outcomes(study, "path = ? AND id > ?", outcome.path, outcome.id):
        if _is_attempt_at(outcome, later):
            latest = later
            if later.sha256 and not later.question:  # It is held no longer.
                break
    return latest


def of_latest_upload(study: Study) -> list[Outcome]:
    """Every attempt in the actor's own last upload."""
    batch, _ = _latest_upload(study)
    return _outcomes(study, "batch = ?", batch)


def latest_batch(study: Study) -> list[Outcome]:
    """The actor's own last upload, with each file once."""
    attempts = of_latest_upload(study)
    standing = {one.id: one for one in (_as_it_stands(study, attempt) for attempt in attempts if attempt.question)}
    answered = {one.path for one in standing.values()}
    for attempt in attempts:
        is_superseded = attempt.answered_by is not None and attempt.path in answered
        if not attempt.question and not is_superseded:
            standing[attempt.id] = attempt
    return [standing[outcome_id] for outcome_id in sorted(standing)]


def answered_since_upload(study: Study) -> list[Outcome]:
    """Files of other uploads that the actor has answered for, since their own last upload."""
    batch, first_id = _latest_upload(study)
    condition = "id > ? AND batch IS NOT ? AND json_extract(data, '$.answered_by') = ?"
    attempts = _outcomes(study, condition, first_id, batch, ACTOR.get().owner)
    last_attempts = {(one.batch, one.path): one for one in attempts}
    return [_as_it_stands(study, one) for one in last_attempts.values()]


def with_folders(study: Study, listed: list[Outcome]) -> list[Outcome]:
    """Each named with the folders that tell it from every other file that was uploaded."""
    uploaded = [path for (path,) in study.rows("SELECT DISTINCT path FROM outcomes")] if listed else []
    needed = folders_needed([*uploaded, *(one.path for one in listed)])
    return [replace(one, named_folders=needed.get(one.path, 0)) for one in listed]


def needing_attention(study: Study) -> list[Outcome]:
    return with_folders(study, _outcomes(study, "needs_attention"))


def dismiss_refusals(study: Study) -> None:
    study.write("UPDATE outcomes SET needs_attention = 0 WHERE json_extract(data, '$.status') = 'refused'")


def answers(study: Study) -> dict[str, str]:
    return dict(study.rows("SELECT key, answer FROM answers"))


def remember_answer(study: Study, key: str, answer: str) -> None:
    study.write("INSERT OR REPLACE INTO answers VALUES (?, ?)", key, answer)


def forget_answer(study: Study, key: str) -> None:
    study.write("DELETE FROM answers WHERE key = ?", key)


def everything(study: Study) -> list[Outcome]:
    return _outcomes(study, "1")


def latest_id(study: Study) -> int:
    return int(study.rows("SELECT coalesce(max(id), 0) FROM outcomes")[0][0])


def people_since(study: Study, outcome_id: int) -> set[str]:
    """The keys of those whose files have come after this outcome."""
    return {key for outcome in _outcomes(study, "id > ?", outcome_id) for key in outcome.people}


def of_file(study: Study, sha256: str) -> list[Outcome]:
    return _outcomes(study, "instr(data, ?)", sha256)


def rewrite(study: Study, outcome: Outcome) -> None:
    study.write("UPDATE outcomes SET path = ?, data = ? WHERE id = ?", outcome.path, to_json(outcome), outcome.id)


def delete(study: Study, outcome: Outcome) -> None:
    study.write("DELETE FROM outcomes WHERE id = ?", outcome.id)
