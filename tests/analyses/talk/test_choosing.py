"""Picking and ordering slides in a browser."""

from playwright.sync_api import expect

from tests.analyses.talk.test_deck import handle_of


def test_a_presenter_orders_removes_and_adds_slides(dashboard, demo):
    page = dashboard(demo)
    page.goto("/slides?analysis=1&slides=1-opening.1-people.1-trust.1-conclusion")
    topics = page.locator("#slide-order .topic")
    opening, people, trust = "Foot profiles", "Who took part", "How far it can be trusted"

    page.get_by_role("button", name="Move up: slide 3").press("Enter")
    expect(page.get_by_role("button", name="Move up: slide 2")).to_be_focused()
    page.keyboard.press("Enter")
    expect(topics).to_have_text([trust, opening, people, "Conclusion"])
    expect(page.locator(".slide-preview h3")).to_have_text("The profiles pass all three checks")

    rows = page.locator("#slide-order > li")
    rows.nth(0).locator("b").drag_to(rows.nth(2))
    expect(topics).to_have_text([opening, people, trust, "Conclusion"])
    page.get_by_role("button", name="Remove: slide 2").click()
    expect(topics).to_have_text([opening, trust, "Conclusion"])
    page.go_back()
    expect(topics).to_have_count(4)

    page.get_by_role("combobox", name="A person's feet").select_option(handle_of(demo, "DEMO-P04"))
    page.get_by_role("button", name="Add a person's feet").click()
    chosen = [opening, people, "Case 1: the feet", trust, "Conclusion"]
    expect(topics).to_have_text(chosen)
    page.reload()
    expect(topics).to_have_text(chosen)
    assert "demo" not in page.url.casefold()

    page.get_by_role("link", name="Present or save").click()
    expect(page.locator(".slide")).to_have_count(5)
