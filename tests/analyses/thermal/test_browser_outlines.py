import numpy as np
from playwright.sync_api import expect

from plantar_dash.demo import thermograms
from plantar_dash.demo.cohort import cohort
from plantar_dash.study import recordings
from tests.analyses.thermal.test_outlines import scene
from tests.readers.test_flir import flir_jpeg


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
    page.wait_for_timeout(500)  # A new figure is fitted to its card once more, which can swallow a click.
    size = image.bounding_box()
    # In one step, since a click reports the last hover, and hovers are throttled.
    page.mouse.move(size["x"] + 0.27 * size["width"], size["y"] + 0.5 * size["height"])
    expect(page.locator("#outline-map .hovertext")).to_contain_text("°C")
    page.mouse.down()
    page.mouse.up()
    expect(rows.first).to_contain_text(f"LeftSet by hand{right_pixels}")
    assert [seed[0] for entry in recordings.entries(study, None) for seed in entry.seeds] == ["left"]

    page.get_by_role("button", name="Reset the seeds").click()
    expect(rows.last).to_contain_text(f"RightAutomatic{right_pixels}")


def test_a_leg_is_trimmed_with_the_mouse_or_the_keyboard(dashboard, study, add):
    add({"P1_2026-04-01.jpg": flir_jpeg(scene(leg_rows=25))})
    page = dashboard(study)
    page.goto("/temperature/outlines")
    expect(page.locator(".headline")).to_contain_text("The left outline")
    expect(page.locator("#outline-map .annotation")).to_have_count(2)
    page.get_by_text("Trim", exact=True).click()
    page.wait_for_function("() => document.querySelector('#outline-map .js-plotly-plot').layout.dragmode == 'lasso'")

    size = page.locator("#outline-map .nsewdrag").bounding_box()
    for number, (x, y) in enumerate([(165, 8), (265, 8), (265, 179), (165, 179), (165, 15)]):
        page.mouse.move(size["x"] + x / 320 * size["width"], size["y"] + y / 240 * size["height"], steps=8)
        if number == 0:
            page.mouse.down()
    page.mouse.up()
    left = page.locator("main tbody tr").first
    expect(left).to_contain_text("LeftTrimmed")
    expect(page.locator(".headline")).to_contain_text("Both feet were found")
    expect(page.locator("#outline-map .annotation")).to_have_count(2)

    page.get_by_role("button", name="Reset the seeds and loops").click()
    expect(left).to_contain_text("LeftAutomatic")
    corners = page.locator("#loop-corners")
    corners.fill("165 to 265")
    corners.press("Enter")
    expect(page.locator("#problem")).to_contain_text("Write each corner as x,y")
    corners.fill("165,8; 265,179")
    corners.press("Enter")
    expect(left).to_contain_text("LeftTrimmed")
    page.get_by_role("link", name="A person").click()
    expect(page.locator(".headline")).to_contain_text("warmer at the heel")
