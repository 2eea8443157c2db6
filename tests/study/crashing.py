"""A small study, three kinds of work to kill in it, and what must hold afterwards.

As a program it forks and kills its own children, which a test process with threads could not safely do.
"""

import hashlib
import io
import json
import os
import random
import resource
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec

from plantar_dash.analyses.profiles import finding
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import correcting, erasure, importing, uploads
from plantar_dash.pipeline.jobs import run_job
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.progress import silent
from plantar_dash.study import accounts, jobs, outcomes, participants, recordings
from plantar_dash.study.checking import check
from plantar_dash.web.workers import TASKS
from tests.builders import HEADER, recording, rows_of, text_of, values

KINDS = ("import", "analysis", "erasure")
GONE, BATCH = "ZQ417", "a" * 32
_SHARED = [[who, 2, "L", *row] for who, seed in ((GONE, 91), ("P1", 92)) for row in rows_of(values(seed))[1:]]
_OWN = recording(90)
FIRST = {f"P{n}_1_L.csv": recording(n) for n in range(8)} | {
    f"{GONE}_1_L.csv": _OWN,
    "both.csv": text_of([["participant", "session", "side", *HEADER], *_SHARED]),
    "sheet.csv": f"participant,age\n{GONE},77\nP1,60\n",
}
LATER = {f"N{n:02}_1_L.csv": recording(100 + n, 200) for n in range(12)}
_ANALYSIS = finding.ProfileRequest(preprocessing=Preprocessing.of("raw"), method=Method(k=2))


def add_job(study, kind, files=LATER):
    if kind == "analysis":
        return jobs.add(study, finding.KIND, _ANALYSIS)
    for number, (name, text) in enumerate(files.items()):
        uploads.receive(study, BATCH, number, name, io.BytesIO(text.encode()))
    return jobs.add(study, "import", uploads.ImportRequest(BATCH))


def make_study(folder, password=None):
    """The person to erase has a file of their own, rows in two shared ones, and a part in a result."""
    with closing((study := open_study(folder, create=True)).db):
        for kind in ("import", "analysis"):
            run_job(str(folder), add_job(study, kind, FIRST), TASKS)
        correcting.correct_participant(study, GONE.casefold(), {"withdrawn": True})
        if password:
            accounts.add(study, "admin", "admin", password)
        study.write("DELETE FROM jobs")
    return folder


def _holds(study, files):
    stored = set(recordings.files_of_recordings(study).values())
    return all(hashlib.sha256(text.encode()).hexdigest() in stored for text in files)


def _has_traces(study):
    # Read by another process: closing a database file here would drop this one's locks on it.
    marks = [part for mark in (GONE, GONE.casefold(), _OWN.splitlines()[1]) for part in ("-e", mark)]
    return os.spawnvp(os.P_WAIT, "grep", ["grep", "-rqaF", *marks, str(study.folder)]) != 1


def _after_erasure(study, acknowledged):
    absent = GONE.casefold() in participants.everyone(study)
    if absent:
        assert not acknowledged and _has_traces(study) and _holds(study, [_OWN, FIRST["both.csv"]])
        assert len(recordings.entries(study, None)) == 11 and study.rows("SELECT 1 FROM results")
        erasure.erase(study, GONE.casefold())
    assert not _has_traces(study) and len(recordings.entries(study, None)) == 9
    return "absent" if absent else "whole"


def _after_job(study, kind):
    assert jobs.active(study) == []
    if not (job := jobs.get(study, study.rows("SELECT max(id) FROM jobs")[0][0])):
        return "not begun"
    if kind == "import":
        said = [path for (path,) in study.rows("SELECT path FROM outcomes") if path in LATER]
        assert _holds(study, [LATER[path] for path in said]) and len(said) >= int(job.share * len(LATER))
    ended = job
    if job.state != "done":
        assert job.state == "failed" and "again" in job.message, job
        run_job(str(study.folder), again := jobs.add(study, job.kind, msgspec.Raw(job.request)), TASKS)
        ended = jobs.get(study, again)
    assert ended.state == "done", ended
    assert kind != "import" or len(said := outcomes.latest_batch(study)) == len({one.path for one in said})
    assert _holds(study, LATER.values()) if kind == "import" else finding.load_profiles(study, ended.result).review
    return job.state


def aftermath(folder, kind, acknowledged):
    """Reopens the study, asserts that nothing is lost, finishes the work, and says how far it had come."""
    with closing((study := open_study(folder)).db):
        assert check(study, silent).problems == []
        assert _holds(study, list(FIRST.values())[:8])
        found = _after_erasure(study, acknowledged) if kind == "erasure" else _after_job(study, kind)
        assert check(study, silent).problems == [] and outcomes.needing_attention(study) == []
    return f"{kind} {found}"


def _work(folder, kind):
    study = open_study(folder)
    if kind == "erasure":
        erasure.erase(study, GONE.casefold())
    else:
        run_job(str(folder), add_job(study, kind), TASKS)


def _in_child(work, *arguments, kill_after_s=None):
    """Whether the work came to its end."""
    if not (child := os.fork()):
        try:
            work(*arguments)
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    if kill_after_s is not None:
        time.sleep(kill_after_s)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status == 0


def kill_at_random(scratch):
    template, moments, took_s, found = make_study(scratch / "template"), random.Random(0), {}, Counter()
    for kind in KINDS:
        folder, start_s = shutil.copytree(template, scratch / kind), time.monotonic()
        _in_child(_work, folder, kind)
        took_s[kind] = time.monotonic() - start_s
    while found.total() < 50:
        kind, folder = KINDS[found.total() % 3], shutil.copytree(template, scratch / "killed")
        ended = _in_child(_work, folder, kind, kill_after_s=moments.uniform(0, took_s[kind]))
        found[aftermath(folder, kind, ended)] += not ended  # A kill that came too late does not count.
        shutil.rmtree(folder)
    return found


def _import_within(folder, limit_bytes):
    job_id = add_job(open_study(folder), "import", LATER | {"Z_1_L.csv": recording(200, 40_000)})
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit_bytes, limit_bytes))
    run_job(str(folder), job_id, TASKS)


def fail_a_write(scratch):
    """The smaller limit stops the catalogue from growing, and the larger only the last file."""
    template = make_study(scratch / "template")
    with closing(open_study(template)) as study:
        study.write("VACUUM")
    messages = []
    for limit_bytes in ((template / "study.sqlite").stat().st_size, 1_500_000):
        folder = shutil.copytree(template, scratch / str(limit_bytes))
        _in_child(_import_within, folder, limit_bytes)
        with closing((study := open_study(folder)).db):
            messages.append(jobs.latest(study, "import").message)
        assert aftermath(folder, "import", False) == "import failed"
    return messages


if __name__ == "__main__":
    importing._GROUP_S = 0  # A commit for each file, so that kills also fall between commits.
    print(json.dumps({"kill": kill_at_random, "fill": fail_a_write}[sys.argv[1]](Path(sys.argv[2]))))
