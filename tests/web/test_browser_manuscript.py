from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.pipeline import running
from tests.builders import rows_of, text_of, values

LOADS = ([300] + [0] * 7, [0] * 7 + [300])


def saved_svg(page, graph, button):
    expect(graph.locator(".main-svg").first).to_be_visible()
    with page.expect_download() as download:
        graph.get_by_role("button", name=button).click()
    drawing = ElementTree.fromstring(Path(download.value.path()).read_text(encoding="utf-8"))
    assert drawing.findall(".//{*}image") == []
    return download.value.suggested_filename, ["".join(text.itertext()) for text in drawing.findall(".//{*}text")]


def test_from_a_result_to_figures_table_one_and_python(dashboard, study, add):
    sheet = "participant,group,age\n" + "".join(f"P{n},{('a', '<b>b')[n % 2]},{40 + n}\n" for n in range(12))
    add({"sheet.csv": sheet} | {f"P{n}_1_L.csv": text_of(rows_of(values(n) + LOADS[n // 6])) for n in range(12)})
    result_id = running.run(study, PROFILES, ProfileRequest(method=Method(k=2)), review=False)
    page = dashboard(study)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/profiles?analysis={result_id}")

    foot = page.locator(".profile-card .graph").first
    name, words = saved_svg(page, foot, "SVG")
    assert name.startswith("profiles-profile-1-")
    assert {"Relative pressure (%)", "0", "100"} <= set(words)
    _, words = saved_svg(page, foot, "Panels")
    assert [line[:3] for line in words if line.startswith("(")] == ["(a)", "(b)"]
    assert words.count("Relative pressure (%)") == 1
    assert "<b>b" in saved_svg(page, page.locator(".groups .graph").first, "SVG")[1]

    page.get_by_role("button", name="Copy as Python").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "k=2," in copied

    page.get_by_role("button", name="Manuscript").click()
    assert page.locator("#python-call").text_content() == copied
    page.get_by_label("Columns").select_option("group")
    ages = page.get_by_role("row", name="Age (years)")
    expect(ages).to_contain_text("45.0 ± 3.7")
    page.get_by_label("Age", exact=True).uncheck()
    expect(ages).to_have_count(0)
    page.wait_for_url("**table_without_age_years=1**")
    page.reload()
    expect(page.get_by_role("heading", name="Table 1: the participants, by group")).to_be_visible()
    expect(ages).to_have_count(0)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Back to the result").click()
    expect(foot).to_be_visible()
