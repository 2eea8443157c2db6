"""Every page in a browser: nothing serious for axe-core, nothing wider than the screen, and nothing cut off."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import accounts, recordings
from plantar_dash.web.app import PAGES
from tests.readers.standing import NAMES, body_mm, marker_table

SCREENS = ((390, 844), (820, 1180), (1920, 1080), (1280, 768))
DRAWN = """() => !window.lastPage?.isConnected && document.querySelector('main h1')
    && !document.querySelector('[data-dash-is-loading]')
    && [...document.querySelectorAll('.graph')].every(graph => graph.querySelector('.main-svg'))
    && [...document.querySelectorAll('.saveable')].every(table => table.querySelector('table, .ag-cell-value'))"""
GO = """href => {
    window.lastPage = document.querySelector('main > div');
    dash_clientside.set_props('url', {href});
}"""
# Figures follow a new width only after a moment.
OVERFLOW_PX = """async () => {
    const over = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;
    for (let tries = 0; over() > 0 && tries < 100; tries++) await new Promise(done => setTimeout(done, 50));
    return over();
}"""
# On a laptop: what spills out of a card or a button, a hint too long for its box, and a slider without its number.
CUT_OFF = """async () => {
    const shown = selector => [...document.querySelectorAll(selector)].filter(one => one.checkVisibility());
    const pen = document.createElement('canvas').getContext('2d');
    function isHintCut(box) {
        const { font, paddingLeft, paddingRight } = getComputedStyle(box);
        pen.font = font;
        const room = box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
        return pen.measureText(box.placeholder).width > room;
    }
    const cut = () => [
        ...shown('.panel, .btn, #people :is(.ag-cell, .ag-header-cell-text, .ag-center-cols-viewport)')
            .filter(one => one.scrollWidth > one.clientWidth + 1),
        ...shown('input[placeholder]').filter(isHintCut),
        ...shown(':is(#fence, #span)').filter(one => !one.querySelector('input[type=number]')?.checkVisibility()),
    ];
    for (let tries = 0; cut().length && tries < 60; tries++) await new Promise(done => setTimeout(done, 50));
    return cut().map(one => `cut off: ${one.className} ${one.textContent.slice(0, 40)}`);
}"""
VIOLATIONS = """async () => (await axe.run({resultTypes: ['violations']})).violations
    .filter(one => ['serious', 'critical'].includes(one.impact))
    .map(one => `${one.id}: ${one.nodes[0].html}`)"""


def faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    if found := page.evaluate(VIOLATIONS):
        page.wait_for_timeout(1000)  # AG Grid fills its rows over several frames. A real fault stays.
        found = page.evaluate(VIOLATIONS)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        if over := page.evaluate(OVERFLOW_PX):
            found.append(f"{over} px too wide at {width} px")
    found += page.evaluate(CUT_OFF)
    return [f"{page.url}: {fault}" for fault in found]


def faults_at(page, addresses):
    found = []
    page.wait_for_function(DRAWN)
    for address in addresses:
        page.evaluate(GO, address)
        page.wait_for_function(DRAWN)
        found += faults(page)
    return found


def test_every_page_of_the_demo(demo, dashboard):
    running.run(demo, METHODS, ProfileRequest())
    running.run(demo, GROUPS, ProfileRequest())
    page, person = dashboard(demo), roster(demo)[0].handle
    assert faults_at(page, [f"{path}?person={person}" for path in PAGES]) == []

    dense = next(entry.id for entry in recordings.entries(demo) if "pedar" in str(entry.set))
    elsewhere = [f"/preprocessing/sensors?recording={dense}", "/profiles/working?distance=pairs", "/preprocessing"]
    assert faults_at(page, elsewhere) == []
    page.locator(".job").first.evaluate("job => job.hidden = false")
    page.evaluate("dash_clientside.set_props('problem', {children: 'It failed.', is_open: true})")
    assert faults(page) == []

    page.locator("main").focus()
    page.keyboard.press("Tab")
    expect(page.locator("#recording")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#recording")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Traces")).to_be_focused()
    page.get_by_role("slider", name="Fence (IQR)").press("Home")
    expect(page.get_by_role("slider", name="Fence (IQR)")).to_have_attribute("aria-valuenow", "0")


def test_the_login_and_every_page_of_an_empty_study(study, dashboard):
    accounts.add(study, "admin", "admin", "correct horse")
    page = dashboard(study)
    assert faults(page) == []
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill("correct horse")
    page.keyboard.press("Enter")
    assert faults_at(page, [f"{path}?empty" for path in PAGES]) == []


def test_the_forms_for_unknown_columns_and_markers(study, add, dashboard):
    table = "Time,Sensor1,Sensor2,Sensor3\n" + "".join(f"{n / 50},{n % 7},{n % 5},{n % 3}\n" for n in range(200))
    markers = marker_table(body_mm(), [*NAMES[:8], "Fuss links", "Fuss rechts"])
    add({"P01_1_L.csv": table, "P02_1.csv": markers, "broken.csv": b"\0\1"})
    page = dashboard(study)
    assert faults_at(page, ["/upload"]) == []
    forms = [page.get_by_role("link", name=f"Say {what}").get_attribute("href") for what in ("what", "where")]
    assert faults_at(page, forms) == []
