from playwright.sync_api import expect

from plantar_dash.pipeline.importing import answer_question, waiting_files
from plantar_dash.study import outcomes, recordings
from tests.builders import text_of
from tests.pipeline.test_previewing import logged_walk


def test_a_wrong_unit_of_time_and_a_reversed_foot_show_before_saving(dashboard, study, add):
    add({"P1_1_L.csv": logged_walk()})
    page = dashboard(study)
    page.goto("/upload")
    page.get_by_role("link", name="Say what the columns are").click()
    shown = page.locator("#map-preview")
    expect(shown).to_contain_text("Say which columns are sensors")
    page.get_by_label("What tick is").select_option("time")
    page.select_option("#map-unit", "kpa")
    for column, place in zip("uvw", ("Hallux", "MTH2", "Heel"), strict=True):
        page.get_by_label(f"What {column} is").select_option("sensor")
        page.get_by_label(f"Where {column} lies").select_option(label=place)
    expect(shown).to_contain_text("Is it in seconds or milliseconds?")
    page.select_option("#map-time-unit", "s")
    expect(shown).to_contain_text("3.3 hours at 0.05 samples a second")
    page.select_option("#map-time-unit", "ms")
    expect(shown).to_contain_text("The left forefoot is loaded before the heel")
    page.get_by_label("Where u lies").select_option(label="Heel")
    page.get_by_label("Where w lies").select_option(label="Hallux")
    expect(shown).to_contain_text("10 steps. Highest: 300 kPa (MTH2).")
    expect(shown.locator(".notice")).to_have_count(0)
    expect(shown.locator(".js-plotly-plot")).to_have_count(3)
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")
    page.get_by_role("button", name="Save and import").click()
    expect(page.get_by_text("1 imported")).to_be_visible()
    assert recordings.entries(study)[0].duration_s == 11.98

    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/upload/map?file={outcomes.latest_batch(study)[0].id}")
    expect(shown).to_contain_text("10 steps. Highest: 300 kPa (MTH2).")
    expect(page.get_by_role("button", name="Save and read again")).to_be_visible()

    add({"scores.csv": text_of([["zz", "one", "two"], *([n, 50 + n % 7, 60 - n % 9] for n in range(1, 31))])})
    (held,) = waiting_files(study)[0]
    answer_question(study, held.id, "recording")
    page.goto(f"/upload/map?file={waiting_files(study)[0][0].id}")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="This is a list of people").click()
    expect(page.get_by_role("note")).to_contain_text("This is a list of people, but no heading is known as their ID.")
