from playwright.sync_api import expect

from tests.analyses.findings.people import thermograms


def test_from_overview_to_the_evidence_and_marking_it_as_seen(study, add, dashboard):
    """More people wait than a page checks by itself, so the job is started too."""
    files = thermograms("P1", "2025-03-01", 4) | thermograms("P1", "2025-03-02", 4) | thermograms("P2", "2025-03-01", 4)
    for number in range(3, 12):
        files |= thermograms(f"P{number}", "2025-03-01", 0)
    add(files)
    page = dashboard(study)
    headline = page.locator(".headline").first
    expect(headline).to_have_text("2 people need attention.")
    first = page.locator(".attention-person").first
    expect(first).to_contain_text("Temperature confirmed")
    expect(first).to_be_in_viewport()
    first.get_by_role("link", name="Evidence").click()
    expect(headline).to_contain_text("Confirmed: the right foot")

    page.get_by_role("link", name="Participants").click()
    expect(page.get_by_role("gridcell", name="Repeat temperature")).to_be_visible()
    page.get_by_role("link", name="P1", exact=True).click()
    expect(page.locator(".attention")).to_be_in_viewport(ratio=1)
    page.get_by_text("Mark as seen").press("Enter")
    page.locator(".attention").get_by_label("Note").press_sequentially("<b>Rest</b>\n")
    expect(page.get_by_text("1 finding marked as seen")).to_be_visible()

    page.get_by_role("link", name="Overview").click()
    expect(headline).to_have_text("1 person needs attention.")
    page.get_by_text("1 finding marked as seen").click()
    expect(page.locator("q")).to_have_text("<b>Rest</b>")
    page.get_by_role("button", name="Reopen").click()
    expect(headline).to_have_text("2 people need attention.")
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_text("Mark as seen").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Save as seen").click()
    expect(headline).to_have_text("1 person needs attention.")
