from playwright.sync_api import expect

from tests.analyses.thermal.test_finding import cohort
from tests.web.test_browser import go_to


def test_groups_are_chosen_and_the_model_is_saved_and_used(dashboard, study, add):
    add(cohort("A", "B", "C"))
    page = dashboard(study)
    go_to(page, "Temperature")
    page.select_option("#thermal-positive", label="C")
    page.get_by_role("button", name="Analyse the thermograms").click()
    expect(page.locator(".headline")).to_contain_text("temperature averages")
    page.get_by_role("link", name="Classification").click()
    expect(page.locator(".headline")).to_contain_text("tells group “C” from group “A” and group “B”")
    page.fill("#model-name", "Warm")
    page.get_by_role("button", name="Save the model").click()
    expect(page.get_by_text("Saved as Warm.")).to_be_visible()
    page.get_by_role("link", name="A person").click()
    expect(page.locator(".headline")).to_contain_text("No site differs")
    expect(page.get_by_text("like group “C”")).to_be_visible()


def test_the_demo_s_hot_spot_is_confirmed(dashboard, demo):
    page = dashboard(demo)
    go_to(page, "Temperature")
    expect(page.get_by_text("Confirmed on consecutive days: 1 person")).to_be_visible()
    page.get_by_role("link", name="A person").click()
    expect(page.locator(".headline")).to_contain_text("Confirmed: the right foot")
    page.get_by_label("Session").select_option(index=3)  # After a hidden placeholder, and latest first.
    expect(page.locator(".headline")).to_contain_text("No site differs")


def test_insole_temperatures_lead_to_their_own_profiles(dashboard, demo):
    page = dashboard(demo)
    page.goto("/temperature/insoles")
    expect(page.get_by_text("Left and right differ most at")).to_be_visible()
    page.get_by_role("button", name="Find temperature profiles").click()
    expect(page.locator(".headline")).to_contain_text("3 reliable temperature profiles")
    expect(page.locator("main")).not_to_contain_text("Relative pressure")
    page.goto("/participants")
    page.get_by_role("link", name="DEMO-P01").click()
    expect(page.get_by_text("onfirmed").first).to_be_visible()


def test_a_command_s_rare_settings_stand_in_the_form(dashboard, study, add, command):
    add(cohort("A", "B"))
    command("thermal", "--study", study.folder, "--no-model")
    page = dashboard(study)
    page.goto("/temperature?analysis=1")
    page.get_by_text("Change the analysis").click()
    expect(page.get_by_label("Compute")).to_be_visible()
    expect(page.get_by_label("Compute")).to_have_value("features")
    page.get_by_label("Seed", exact=True).fill("-5")
    page.get_by_role("button", name="Analyse the thermograms").click()
    expect(page.locator("#problem")).to_contain_text("whole number from 0")
