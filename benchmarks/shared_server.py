"""A real server on loopback: ten users at once, 500 jobs in a row, and 50 kills.

python3 run.py python -m benchmarks.shared_server [--seconds 120] [--jobs 500] [--kills 50]   (0 skips a part)
"""

import argparse
import http.client
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil

from plantar_dash.demo.files import write_cohort
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.progress import silent
from plantar_dash.pipeline.roster import roster
from plantar_dash.readers.batch import files_under
from plantar_dash.study import accounts, jobs
from plantar_dash.study.checking import check
from plantar_dash.study.store import Study
from tests.builders import recording
from tests.study import crashing

PASSWORD, USERS, HUNG_AFTER_S = "correct horse", 10, 60
PAGES = ("/", "/participants", "/participants/sessions", "/preprocessing", "/profiles", "/upload")


class Fault(Exception):
    """Its first argument is what gets counted: an error, a hung job or a crossed result."""


def properties(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict | list):
        if isinstance(tree, dict) and isinstance(tree.get("id"), str):
            yield tree
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from properties(branch)


def key_of(component: Any) -> str:
    return component if isinstance(component, str) else json.dumps(component, sort_keys=True, separators=(",", ":"))


class Tab:
    """Makes the requests that the browser makes, from the server's own table of callbacks."""

    def __init__(self, port: int, name: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=HUNG_AFTER_S)
        self.headers, self.page_s, self.job_s = {"Origin": f"http://127.0.0.1:{port}"}, [], []
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        self.send("POST", "/login", urlencode({"name": name, "password": PASSWORD}), form)
        self.end_id = re.search(r'"end_id":\s*"([^"]+)"', self.send("GET", "/"))[1]
        self.callbacks = json.loads(self.send("GET", "/_dash-dependencies"))

    def send(self, method: str, path: str, body: str | None = None, headers: dict[str, str] | None = None) -> str:
        self.connection.request(method, path, body, self.headers | (headers or {}))
        text = (reply := self.connection.getresponse()).read().decode()
        if cookie := reply.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        if reply.status >= 400 or re.search('This cannot be shown|"problem":|"error":', text):
            raise Fault("error", path, reply.status, text[:300])
        return text

    def call(self, trigger: Any, value: Any, state: dict | None = None, kind: str = "", **query: str) -> Any:
        def named(part: dict[str, str]) -> dict[str, Any]:
            name = part["id"].replace('["MATCH"]', f'"{kind}"')
            held = value if name == key_of(trigger) else (state or {}).get(name)
            return {"id": json.loads(name) if name[0] == "{" else name, "property": part["property"], "value": held}

        callback, changed = next(
            (one, part) for one in self.callbacks for part in one["inputs"] if named(part)["id"] == trigger
        )
        targets = [] if callback["no_output"] else callback["output"].strip(".").split("...")
        outputs = [named(dict(zip(("id", "property"), one.rsplit(".", 1), strict=True))) for one in targets]
        body = {
            "output": callback["output"],
            "outputs": outputs[0] if len(outputs) == 1 else outputs,
            "changedPropIds": [f"{key_of(trigger)}.{changed['property']}"],
            **{side: list(map(named, callback[side])) for side in ("inputs", "state")},
        }
        path = "/_dash-update-component?" + urlencode({"endId": self.end_id, **query})
        return json.loads(self.send("POST", path, json.dumps(body), {"Content-Type": "application/json"}) or "{}")

    def page(self, path: str, search: str = "") -> Any:
        start_s = time.monotonic()
        page = self.call("view", {"path": path, "search": search})
        self.page_s.append(time.monotonic() - start_s)
        return page

    def follow(self, kind: str, started: Any, poll_s: float = 0.15) -> Any:
        """Launches the job that a callback has added, and returns its result."""
        if "job-to-launch" not in started["sideUpdate"]:  # It was quick enough to be answered at once.
            return {"result": started["sideUpdate"]["address-change"]["data"]["query"]["analysis"]}
        start_s = time.monotonic()
        job_id = started["sideUpdate"]["job-to-launch"]["data"]
        handles = self.call("job-to-launch", job_id)
        while time.monotonic() - start_s < HUNG_AFTER_S:
            time.sleep(poll_s)
            shown = self.call({"job": "followed", "kind": kind}, job_id, kind=kind)["response"]
            if ended := shown.get(key_of({"job": "ended", "kind": kind}), {}).get("data"):
                self.job_s.append(time.monotonic() - start_s)
                self.call("job-to-launch", job_id, cacheKey=handles["cacheKey"], job=handles["job"])
                if ended["state"] != "done":
                    raise Fault("error", shown[key_of({"job": "status", "kind": kind})])
                return ended
        raise Fault("hung job", kind)

    def upload(self, files: dict[str, str]) -> Any:
        batch = uuid.uuid4().hex
        for number, (name, text) in enumerate(files.items()):
            self.send("PUT", f"/upload/{batch}/{number}", text, {"X-File-Path": name})
        return self.call("uploaded-batch", batch)

    def cluster(self, **settings: Any) -> Any:
        form = {one["id"]: one.get("value") for one in properties(self.page("/clustering"))}
        return self.call("run-profiles", 1, form | settings | {"view": {"path": "/clustering", "search": ""}})


@contextmanager
def server(folder: Path, port: int) -> Iterator[tuple[psutil.Process, int]]:
    """It has a process group of its own, so that one signal kills it together with its jobs."""
    command = [sys.executable, "-m", "plantar_dash", "--study", folder, "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            port = next(int(found[1]) for line in process.stdout if (found := re.search(r"http://\S+:(\d+)", line)))
            yield psutil.Process(process.pid), port
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            for other in psutil.process_iter():  # Its jobs take a moment to die.
                with suppress(psutil.NoSuchProcess, ProcessLookupError):
                    while os.getpgid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                        time.sleep(0.005)


def work_as(tab: Tab, user: int, until_s: float) -> Counter:
    tally, choices = Counter(), random.Random(user)
    for turn in count():
        if time.monotonic() > until_s:
            break
        seed, k, name = 1000 * user + turn, 2 + user % 5, f"U{user}x{turn}_1_L.csv"
        try:
            tab.follow("import", tab.upload({name: recording(seed, 600)}))
            if set(re.findall(r"U\d+x\d+_1_L.csv", json.dumps(tab.page("/upload")))) != {name}:
                raise Fault("crossed result", "upload")
            tally["uploads"] += 1
            ended = tab.follow("profiles", tab.cluster(k=str(k), seed=str(seed)))
            for shown in (tab.page("/clustering", f"?analysis={ended['result']}"), tab.page("/clustering")):
                if f"k = {k} · seed {seed}" not in json.dumps(shown, ensure_ascii=False):
                    raise Fault("crossed result", "analysis")
            tally["analyses"] += 1
            for path in choices.sample(PAGES, 3):
                tab.page(path)
                time.sleep(choices.uniform(0, 1))
        except Fault as fault:
            tally[fault.args[0]] += 1
            print(fault, file=sys.stderr)
    return tally


def spread(seconds: list[float]) -> str:
    return "median {:.2f} s, 95th percentile {:.2f} s, longest {:.2f} s".format(*np.percentile(seconds, [50, 95, 100]))


def many_users(scratch: Path, port: int, seconds: int) -> bool:
    study = Study(scratch / "users", create=True)
    import_files(study, files_under(write_cohort(scratch / "cohort")))
    accounts.add(study, "admin", "admin", PASSWORD)
    for user in range(USERS):
        accounts.add(study, f"user{user}", "staff", PASSWORD)
    with server(study.folder, port) as (_, port), ThreadPoolExecutor(USERS) as pool:
        tabs = [Tab(port, f"user{user}") for user in range(USERS)]
        tally = sum(pool.map(work_as, tabs, range(USERS), [time.monotonic() + seconds] * USERS), Counter())
        tally["hung job"] += len(jobs.active(study))
    faults = {name: tally[name] for name in ("error", "hung job", "crossed result")}
    print(f"{USERS} users for {seconds} s: {tally['uploads']} uploads, {tally['analyses']} analyses; {faults}")
    print(f"  {len(pages := [s for tab in tabs for s in tab.page_s])} pages: {spread(pages)}")
    print(f"  Jobs, with their wait in the queue: {spread([s for tab in tabs for s in tab.job_s])}")
    return not any(faults.values()) and not check(study, silent).problems


def own_mb(*processes: psutil.Process) -> float:
    """Without the libraries' pages, which the system drops and reads again as it likes."""
    return round(sum(held.rss - held.shared for held in (one.memory_info() for one in processes)) / 1e6, 1)


def footprint(process: psutil.Process, folder: Path) -> dict[str, float]:
    time.sleep(1)
    helpers = process.children(recursive=True)
    return {
        "helper processes": len(helpers),
        "descriptors": process.num_fds(),
        "job cache kB": sum(path.stat().st_size for path in (folder / "job-cache").rglob("*")) // 1000,
        "server MB": own_mb(process),
        "helpers MB": own_mb(*helpers),
    }


def many_jobs(scratch: Path, port: int, total: int) -> bool:
    """Imports and analyses in turn. The first 20 are extra, and load what the server loads only once."""
    folder, marks = crashing.make_study(scratch / "jobs", PASSWORD), []
    with server(folder, port) as (process, port):
        tab = Tab(port, "admin")
        for done in range(-19, total + 1):
            if done % 2:
                tab.follow("import", tab.upload({"N_1_L.csv": recording(300)}), 0.03)
            else:
                tab.follow("profiles", tab.cluster(k="2", seed=str(100 + done)), 0.03)
            if done in {total * fifth // 5 for fifth in range(6)}:
                marks.append(footprint(process, folder))
                print(f"After {done} jobs: {marks[-1]}")
    return marks[-1]["helper processes"] == marks[0]["helper processes"]


def kill_once(template: Path, port: int, kind: str, after_s: float | None) -> tuple[str, float | None]:
    """How the study was found, and how long the work took if it ended before the kill."""
    folder, took_s = shutil.copytree(template, template.with_name("killed")), None
    with closing((study := Study(folder)).db):
        handle = next(member.handle for member in roster(study) if member.person.id == crashing.GONE)
    with server(folder, port) as (process, port):
        tab = Tab(port, "admin")
        if kind == "erasure":
            tab.page("/participants")
        else:  # The first job waits for the fork server to load, which is no moment of the work.
            tab.follow("import", tab.upload({"P0_1_L.csv": crashing.FIRST["P0_1_L.csv"]}), 0.03)
            started = tab.upload(crashing.LATER) if kind == "import" else tab.cluster(k="3")
        killer = threading.Timer(after_s or HUNG_AFTER_S, os.killpg, [process.pid, signal.SIGKILL])
        start_s = time.monotonic()
        killer.start()
        with suppress(OSError, http.client.HTTPException):
            if kind == "erasure":
                tab.call("erase-person", 1, {"person": handle, "erase-confirmation": crashing.GONE})
            else:
                tab.follow("import" if kind == "import" else "profiles", started, 0.01)
            took_s = time.monotonic() - start_s
        killer.cancel()
        killer.join()
    found = crashing.aftermath(folder, kind, took_s is not None)
    shutil.rmtree(folder)
    return found, took_s


def many_kills(scratch: Path, port: int, total: int) -> bool:
    template, moments, found = crashing.make_study(scratch / "template", PASSWORD), random.Random(0), Counter()
    whole_s = {kind: kill_once(template, port, kind, None)[1] for kind in crashing.KINDS}
    while found.total() < total:
        kind = crashing.KINDS[found.total() % 3]
        state, took_s = kill_once(template, port, kind, moments.uniform(0, whole_s[kind]))
        found[state] += took_s is None  # A kill that came too late does not count.
        whole_s[kind] = took_s or whole_s[kind]
    print(f"{total} kills, each leaving a whole study: {dict(sorted(found.items()))}")
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in {"seconds": 120, "jobs": 500, "kills": 50, "port": 0}.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    given = parser.parse_args()
    parts = {many_users: given.seconds, many_jobs: given.jobs, many_kills: given.kills}
    with tempfile.TemporaryDirectory() as scratch:
        passed = [part(Path(scratch), given.port, size) for part, size in parts.items() if size]
    sys.exit(not all(passed))
