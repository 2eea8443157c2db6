import re

from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.pipeline import running
from plantar_dash.study import results
from tests.web.test_browser import click_point, downloaded


def test_methods_are_compared_in_one_click_and_a_row_opens_with_its_working(dashboard, demo):
    page = dashboard(demo)
    page.goto("/clustering/methods")
    page.get_by_role("button", name="Compare all methods").click()
    rows = page.locator("#outcome tbody tr")
    expect(rows).to_have_count(15)
    page.reload()
    expect(rows.get_by_text("Best", exact=True)).to_have_count(1)
    expect(page.locator(".finding")).to_contain_text("only roughly")
    assert len(downloaded(page, page.get_by_role("link", name="Download CSV"))) == 16

    rows.filter(has_text="Average linkage").first.get_by_role("button").click()
    expect(page.locator(".profile-card").first).to_be_visible()
    page.get_by_role("link", name="How they were found").click()
    expect(page.get_by_text("Cut into")).to_be_visible()
    page.get_by_text("pairs", exact=True).click()
    page.select_option("#pair-y", label="Heel")
    expect(page.locator("#pair-lines")).to_contain_text("Heel, relative pressure")
    expect(page).to_have_url(re.compile("y=7"))  # The figure can be painted a moment before the address changes.
    page.reload()
    expect(page.locator("#pair-lines")).to_contain_text("Heel, relative pressure")


def test_groups_are_compared_side_by_side(dashboard, demo):
    page = dashboard(demo)
    page.goto("/clustering/groups")
    page.get_by_role("button", name="Compare the groups").click()
    expect(page.locator(".finding")).to_contain_text("Only patients have “Whole forefoot load”")
    expect(page.locator(".group-grid .heatmaplayer image")).to_have_count(11)
    page.locator("#together").get_by_text("Balanced sample").click()
    expect(page.locator(".group-grid")).to_contain_text("36 people,")
    page.locator(".group-grid").get_by_role("button").nth(1).click()
    expect(page.locator(".finding")).to_contain_text("36 synthetic feet of 18 people")


def test_an_unchecked_analysis_gets_its_verdict_and_the_map_opens_a_foot(dashboard, demo):
    running.run(demo, PROFILES, ProfileRequest(method=Method(k=4)), review=False)
    page = dashboard(demo)
    page.goto("/profiles")
    expect(page.get_by_text("(heaviest)")).to_have_count(1)
    page.get_by_role("link", name="Check them").click()
    page.get_by_role("button", name="Check it now").click()
    expect(page.get_by_text("Passed", exact=True)).to_have_count(3)
    page.select_option("#colour", "Weight (kg)")
    expect(page.locator(".colorbar")).to_contain_text("Weight (kg)")
    click_point(page, page.locator(".scatterlayer .point").first)
    expect(page.locator("#recording")).to_contain_text("DEMO-P01, session 1")


def test_no_profile_is_called_stable_where_none_is_reliable(dashboard, demo):
    running.run(demo, PROFILES, ProfileRequest(method=Method("pairs", k=2)))
    page = dashboard(demo)
    page.goto("/profiles")
    expect(page.locator(".finding")).to_contain_text("No reliable profiles")
    expect(page.locator(".profile-cards")).not_to_contain_text("table")


def test_release_follows_its_threshold(dashboard, demo):
    page = dashboard(demo)
    page.goto("/profiles/release")
    expect(page.locator(".finding")).to_contain_text("larger than chance")
    before = page.locator(".headline").text_content()
    page.select_option("#release-below", "0.05")
    expect(page.locator(".headline")).not_to_have_text(before)
    assert len(downloaded(page, page.get_by_role("link", name="Tests as CSV"))) == 6


def test_saved_analyses_are_named_compared_and_deleted(dashboard, demo):
    result_id = running.run(demo, PROFILES, ProfileRequest(method=Method(k=3)), review=False)
    page = dashboard(demo)
    page.goto("/clustering/saved")
    expect(page.locator("#movement")).to_contain_text("of the 98 feet in both analyses moved")
    page.get_by_placeholder(f"Analysis {result_id}").fill("For the <b>meeting")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Version 1:")).to_have_count(2)
    assert results.get(demo, KIND, result_id).name == "For the <b>meeting"
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("tr", has_text="In use for participants").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("button", name="Delete")).to_have_count(1)
    page.get_by_role("link", name="Open").click()
    expect(page.locator("main")).to_contain_text("For the <b>meeting")


def test_two_names_in_a_row_are_kept_and_so_is_the_compared_pair(dashboard, demo):
    ids = [running.run(demo, PROFILES, ProfileRequest(method=Method(k=k)), review=False) for k in (2, 3, 5)]
    page = dashboard(demo)
    page.goto(f"/clustering/saved?first={ids[0]}&second={ids[1]}")
    page.get_by_placeholder(f"Analysis {ids[0]}").fill("Two")
    page.get_by_placeholder(f"Analysis {ids[1]}").fill("Thr")
    expect(page.get_by_text("Version 1:")).to_have_count(2)
    page.keyboard.type("ee\n")
    expect(page.get_by_text("Version 1:")).to_have_count(3)
    assert [results.get(demo, KIND, one).name for one in ids] == ["Two", "Three", None]

    page.on("dialog", lambda dialog: dialog.accept())
    not_compared = page.locator("tr", has=page.get_by_placeholder(f"Analysis {ids[2]}"))
    not_compared.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("button", name="Delete")).to_have_count(3)
    expect(page.locator("#first")).to_have_value(str(ids[0]))
    expect(page.locator("#second")).to_have_value(str(ids[1]))

    page.goto("/profiles/release")
    expect(page).to_have_url(re.compile(f"analysis={ids[1]}"))
    expect(page.locator("main")).to_contain_text("participants are compared with “Demo profiles”")
    page.get_by_role("button", name="Use for participants").click()
    expect(page.get_by_text("Not in use")).to_have_count(0)
    page.goto("/participants")
    expect(page.locator(".finding")).to_contain_text("placed among “Three”")
