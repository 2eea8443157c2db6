import os
import time

import psutil
from playwright.sync_api import expect

from plantar_dash.pipeline.jobs import MOST_RUNNING
from plantar_dash.study import jobs, recordings
from tests.builders import recording
from tests.web.test_browser import go_to, upload

FILES = {f"P{n}_1_L.csv": recording(n, 2000) for n in range(20)}


def test_a_killed_job_shows_as_failed_and_can_be_run_again(study, dashboard):
    # Every place is taken, so that the job cannot end before this test has hold of its process.
    places = [jobs.add(study, "other", number) for number in range(MOST_RUNNING)]
    for place in places:
        jobs.update(study, place, state="running", process=jobs.this_process())
    page = dashboard(study)
    go_to(page, "Upload")
    upload(page, FILES)
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    job_id = jobs.active(study)[-1].id
    process = psutil.Process(jobs.get(study, job_id).process[0])
    assert os.getpid() in [parent.pid for parent in process.parents()]
    for place in places:
        jobs.update(study, place, state="done")
    while jobs.get(study, job_id).state == "waiting":
        time.sleep(0.001)
    process.kill()

    expect(page.get_by_text("The work stopped before it finished").last).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Run it again").click()
    expect(page.get_by_text(f"Last upload, {len(FILES)} files")).to_be_visible()
    expect(page.get_by_role("button", name="Run it again")).to_have_count(0)
    assert len(recordings.entries(study)) == len(FILES)
