import numpy as np
from playwright.sync_api import expect

from plantar_dash.demo import thermograms
from plantar_dash.demo.cohort import cohort
from plantar_dash.study import recordings


def test_a_click_corrects_a_seed_and_reset_takes_it_back(dashboard, study, add):
    page = dashboard(study)
    page.goto("/temperature/outlines")
    expect(page.get_by_role("heading", name="No thermograms yet")).to_be_visible()

    add(dict(thermograms.files(np.random.default_rng(0), [person for person, _ in cohort(0, 3, 0)])))
    page.reload()
    expect(page.locator(".finding")).to_contain_text("Both feet were found")
    rows = page.locator("main tbody tr")
    right_pixels = rows.last.locator("td").nth(2).inner_text()

    image = page.locator("#outline-map .nsewdrag")
    expect(page.locator("#outline-map .annotation")).to_have_count(2)
    size = image.bounding_box()
    page.mouse.move(size["x"] + 0.27 * size["width"], size["y"] + 0.5 * size["height"], steps=5)
    expect(page.locator("#outline-map .hovertext")).to_contain_text("°C")
    page.mouse.down()
    page.mouse.up()
    expect(rows.first).to_contain_text(f"LeftSet by hand{right_pixels}")
    assert [seed[0] for entry in recordings.entries(study, None) for seed in entry.seeds] == ["left"]

    page.get_by_role("button", name="Reset the seeds").click()
    expect(rows.last).to_contain_text(f"RightAutomatic{right_pixels}")
