import threading

import pytest

from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.measures.measuring import measure_feet, unmeasured
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import recorded_members, roster
from plantar_dash.study import audit, jobs, lines, outcomes, recordings, schema
from plantar_dash.study.memory import MemoryStudy
from tests.analyses.findings.people import walk_file
from tests.analyses.measures.walks import LOADS

CACHES_AND_LOGS = {
    *("features", "checks", "jobs", "audit", "audit_subjects", "runs", "result_sources", "released"),
    *("accounts", "sessions", "login_tries", "revision", "sqlite_sequence"),
}


def add_walk(study, tmp_path, name, day, folder="a", scale=1.0):
    ((file, text),) = walk_file(name, day, LOADS * scale).items()
    (tmp_path / file).write_text(text)
    (outcome,) = import_files(study, [(f"{folder}/{name}.csv", tmp_path / file)], {"same-foot": "keep-both"})
    assert outcome.status == "imported", outcome.reason


@pytest.fixture
def two(tmp_path):
    study = open_study(tmp_path / "study", create=True)
    add_walk(study, tmp_path, "P1", "2025-03-01")
    add_walk(study, tmp_path, "P2", "2025-03-01", scale=1.1)
    return study


def test_every_table_is_either_revised_or_a_cache_or_log(two):
    tables = {name for (name,) in two.rows("SELECT name FROM sqlite_master WHERE type = 'table'")}
    assert tables - CACHES_AND_LOGS == set(schema.REVISED)


def test_threads_share_what_is_kept_and_caches_and_logs_do_not_end_it(two):
    first = two.until_changed("thing", object)
    measure_feet(two, feet_of(recordings.entries(two)))
    jobs.add(two, "import", "")
    audit.record(two, "note", "")
    seen = []
    thread = threading.Thread(target=lambda: (seen.append(two.until_changed("thing", object)), two.close()))
    thread.start()
    thread.join()
    assert seen == [first]


def test_what_is_rolled_back_is_not_kept(two):
    with pytest.raises(KeyError), two.transaction():
        two.write("DELETE FROM recordings WHERE participant = 'p2'")
        assert [member.key for member in roster(two)] == ["p1"]
        raise KeyError
    assert [member.key for member in roster(two)] == ["p1", "p2"]


def test_after_each_change_by_another_process_the_roster_is_that_of_a_fresh_start(two, tmp_path):
    other = open_study(two.folder)
    changes = [
        lambda: add_walk(other, tmp_path, "P2", "2025-06-01", folder="b", scale=1.2),  # Two files of one name.
        lambda: correcting.correct_recording(other, 2, {"footwear": "boots"}),
        lambda: correcting.correct_recording(other, 2, {"participant": "P3"}),
    ]
    untouched = roster(two)[0]
    for change in changes:
        change()
        kept, fresh = roster(two), roster(open_study(two.folder))
        alone = recorded_members(open_study(two.folder), [member.key for member in fresh])
        assert repr(kept) == repr(fresh) == repr(alone)
        assert lines.keys(two) == {member.key for member in fresh}
        assert kept[0] is untouched
    assert [member.key for member in kept] == ["p1", "p2", "p3"]


def test_a_copy_in_memory_has_all_but_the_features_and_reads_those_in_place(two):
    feet = feet_of(recordings.entries(two))
    measure_feet(two, feet)
    two.write("DELETE FROM outcomes")  # Their ids must not be used again.
    copy = MemoryStudy(two)
    without_features = [line for line in two.db.iterdump() if not line.startswith('INSERT INTO "features"')]
    assert sorted(copy.db.iterdump()) == sorted(without_features)
    assert unmeasured(copy, feet) == []


def test_an_upload_reads_and_checks_only_its_own_people(two, tmp_path):
    before = outcomes.latest_id(two)
    add_walk(two, tmp_path, "P2", "2025-06-01", folder="b", scale=1.4)
    job = open_study(two.folder)
    attention.refresh_since(job, before)
    assert not job.has_ready("entries by person")
    assert [(one.member.key, one.waiting) for one in attention.read(two, roster(two)).people] == [
        ("p1", ["pressure"]),
        ("p2", []),
    ]
    assert two.has_ready("entries by person")
