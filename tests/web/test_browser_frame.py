"""The address decides the view: for every analysis, its form, result, address and download agree."""

import re
import sys
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from plantar_dash import analyses
from plantar_dash.analyses.differences.catalogue import comparable_sets
from plantar_dash.pipeline import correcting, running
from plantar_dash.pipeline.cohort import Selection, set_described_by
from plantar_dash.pipeline.jobs import MOST_RUNNING
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import jobs, recordings, results
from tests.builders import recording
from tests.study.test_formats import unpacked

# Each analysis's page, and a list in its form whose last choice is not the default.
PAGES = {
    "profiles": ("/clustering", "#cohort"),
    "methods": ("/clustering/methods", "#cohort"),
    "groups": ("/clustering/groups", "#algorithm"),
    "differences": ("/differences", "#differences-reference"),
    "sensors": ("/sensors", "#sensor-pool"),
    "gait": ("/gait", "#gait-kernel"),
    "thermal": ("/temperature", "#thermal-positive"),
    "warming": ("/temperature/insoles", "#warming-set"),
    "sway": ("/sway", "#sway-rate"),
}


@pytest.fixture(scope="module")
def clinic(tmp_path_factory, host):
    """A small study with every kind of recording and three accounts, and its server's address."""
    study = open_study(unpacked(2, tmp_path_factory.mktemp("clinic")))
    for entry in recordings.of_participant(study, "V01"):
        if entry.kind == "pressure":  # This makes a second set of standing feet, and of walks.
            correcting.correct_recording(study, entry.id, {"footwear": "barefoot"})
    with host(study) as link:
        yield study, "/".join(link.split("/")[:3])


def logged_in(visit, origin, name):
    page = visit(f"{origin}/login")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill("a long password")
    page.get_by_role("button", name="Log in").click()
    expect(page.locator("h1")).to_have_text("Overview")
    return page


@contextmanager
def jobs_held_up(study):
    places = [jobs.add(study, "other", number) for number in range(MOST_RUNNING)]
    for place in places:
        jobs.update(study, place, state="running", process=jobs.this_process())
    try:
        yield
    finally:
        for place in places:
            jobs.update(study, place, state="done")


def in_address(page, name):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query)).get(name)


class Screen:
    def __init__(self, page, name):
        self.page = page
        self.name = name
        self.control = page.locator(PAGES[name][1])
        self.downloads = page.locator("a[href^='/download/']")

    def run(self, value, *, clicks=1):
        """Returns once the page has been drawn anew."""
        if not self.control.is_visible():
            self.page.locator("details.fold > summary").click()
        self.control.select_option(value)
        old_control = self.control.element_handle()
        self.page.locator(f"#run-{self.name}").click(click_count=clicks)
        self.page.wait_for_function("control => !control.isConnected", arg=old_control)

    def expect_job(self, value):
        expect(self.page.get_by_text("Waiting for its turn")).to_be_visible()
        expect(self.control).to_have_value(value)
        expect(self.page.locator("#page .js-plotly-plot")).to_have_count(0)
        expect(self.downloads).to_have_count(0)
        assert in_address(self.page, "job")

    def expect_result(self, result_id, value):
        expect(self.page.locator(f"[data-basis*='\"analysis\":{result_id},']").first).to_be_attached()
        expect(self.page).to_have_url(re.compile(rf"analysis={result_id}\b"))
        expect(self.control).to_have_value(value)
        expect(self.downloads.first).to_have_attribute("href", re.compile(f"^/download/{result_id}/"))
        with self.page.expect_download() as download:
            self.downloads.last.click()
        assert download.value.suggested_filename.startswith(f"analysis-{result_id}-")


def first_request(study, analysis):
    """Differences in pressure that is already measured are answered at once, so thermograms give it a job."""
    if analysis.name != "differences":
        return analysis.request_type()
    thermograms = set_described_by(study, "synthetic thermogram", comparable_sets(study))
    return analysis.request_type(Selection(thermograms))


@pytest.mark.parametrize("name", analyses.by_name())
def test_form_result_address_and_download_agree(clinic, visit, name):
    study, origin = clinic
    analysis = analyses.called(name)
    path = PAGES[name][0]
    first = running.run(study, analysis, first_request(study, analysis))
    page = logged_in(visit, origin, "staff")
    screen = Screen(page, name)
    page.goto(f"{path}?analysis={first}")
    usual = screen.control.input_value()
    other = screen.control.locator("option").last.get_attribute("value")
    assert other != usual
    screen.expect_result(first, usual)

    with jobs_held_up(study):
        screen.run(other, clicks=2)
        screen.expect_job(other)
        assert [job.kind for job in jobs.active(study)].count(name) == 1
        page.reload()
        screen.expect_job(other)
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("Cancelled. This is the analysis that was open before.")).to_be_visible()
        screen.expect_result(first, usual)

        screen.run(other)
        screen.expect_job(other)
        overtaken = int(in_address(page, "job"))
        screen.run(usual)
    screen.expect_result(first, usual)
    assert jobs.get(study, overtaken).state == "cancelled"

    stored_before = len(results.listed(study, name))
    screen.run(other)
    expect(page).not_to_have_url(re.compile("job="), timeout=120_000)
    second = int(in_address(page, "analysis"))
    screen.expect_result(second, other)
    assert len(results.listed(study, name)) == stored_before + 1
    page.go_back()
    screen.expect_result(first, usual)

    colleague = Screen(logged_in(visit, origin, "viewer"), name)
    colleague.page.goto(path)
    expect(colleague.control).to_be_attached()
    expect(colleague.page.locator(f"[data-basis*='\"analysis\":{second},']")).to_have_count(0)
    colleague.page.goto(f"{path}?analysis={second}")
    colleague.expect_result(second, other)
    page.reload()
    screen.expect_result(first, usual)


def test_clustering_goes_on_with_the_preprocessing_that_was_run_last(study, add, dashboard):
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)})
    page = dashboard(study)
    page.locator(".sidebar").get_by_role("link", name="Preprocessing").click()
    page.locator("label.segment", has_text="Published").click()
    expect(page).to_have_url(re.compile("preset=published"))
    page.goto("/preprocessing?preset=published&fence=2.5")
    page.locator("#run-preprocessing").click()
    expect(page.locator("#cohort-summary .js-plotly-plot, #cohort-summary table").first).to_be_visible()
    page.locator(".sidebar").get_by_role("link", name="Clustering").click()
    page.locator("#run-profiles").click()
    expect(page).to_have_url(re.compile("analysis="))
    settings = running.request_of(analyses.called("profiles"), results.own_latest(study, "profiles")).preprocessing
    assert (settings.preset, settings.fence_iqr) == ("published", 2.5)
    page.locator(".sidebar").get_by_role("link", name="Preprocessing").click()
    fence = page.locator("#fence input[type=number]")
    expect(fence).to_be_visible()
    expect(fence).to_have_value("2.5")


def test_a_problem_goes_with_the_next_try_and_an_absent_server_is_named(study, add, servers, chromium):
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)})
    page = chromium.new_page()
    page.goto(servers([sys.executable, "-m", "plantar_dash", "--study", study.folder]))
    page.locator(".sidebar").get_by_role("link", name="Clustering").click()
    page.get_by_text("Preprocessing and seed").click()
    page.locator("#seed").fill("-5")
    page.locator("#run-profiles").click()
    expect(page.locator("#problem")).to_contain_text("The seed must be a whole number")
    page.locator("#seed").fill("5")
    page.locator("#run-profiles").click()
    expect(page.get_by_role("link", name=re.compile("See the"))).to_be_visible()
    expect(page.locator("#problem")).to_be_hidden()
    page.context.set_offline(True)
    page.locator("#run-profiles").click()
    expect(page.locator("#problem")).to_contain_text("The dashboard does not answer")
    page.context.close()
