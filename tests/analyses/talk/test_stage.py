"""Showing a deck, and saving it as PDF and PowerPoint."""

import base64
import io
import re
import zipfile

import pypdf
import pytest
from PIL import Image
from playwright.sync_api import expect
from pptx import Presentation

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.talk import saving
from plantar_dash.analyses.talk.deck import deck_at
from plantar_dash.pipeline import correcting, exporting, running
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import audit
from plantar_dash.web.app import create_app
from tests.builders import recording

# Words that need more height than they were given, and labels that leave their figure.
CUT_OFF = """() => {
    const isOutside = (part, frame) => part.width && (part.left < frame.left - 3 || part.right > frame.right + 3);
    const words = [...document.querySelectorAll('.slide-sheet > :is(h1, ul, table, div:has(> p))')]
        .filter(part => part.scrollHeight > parseFloat(part.style.height) + 8);
    const labels = [...document.querySelectorAll('.slide-figure text')].filter(
        part => isOutside(part.getBoundingClientRect(), part.closest('.slide-figure').getBoundingClientRect()));
    return [...words, ...labels].map(part => part.textContent);
}"""


def png(size=(4, 3)):
    content = io.BytesIO()
    Image.new("1", size).save(content, "PNG")
    return content.getvalue()


def letters(words):
    return re.sub(r"\W", "", words)


def test_a_talk_is_given_by_remote_and_saved_without_an_identifier(dashboard, demo, tmp_path):
    deck = deck_at(demo, {})
    last = len(deck.slides)
    page = dashboard(demo)
    page.goto("/present")
    count = page.locator(".slide.current .count")
    expect(count).to_have_text(f"1 / {last}")

    page.focus("#leave-slides")  # Space must turn the slide, whatever has the focus.
    for key, number in [("Space", 2), ("PageDown", 3), ("Shift+Space", 2), ("End", last), ("Backspace", last - 1)]:
        page.keyboard.press(key)
        expect(count).to_have_text(f"{number} / {last}")
    page.keyboard.press("Home")
    page.keyboard.press(".")
    expect(page.locator(".stage")).to_have_css("opacity", "0")
    page.keyboard.press("PageDown")
    expect(page.locator(".stage")).to_have_css("opacity", "1")
    page.click("#slide-next")
    page.keyboard.press("Enter")
    page.mouse.click(600, 300)
    expect(count).to_have_text(f"4 / {last}")
    page.mouse.down()
    page.mouse.move(800, 300)
    page.mouse.up()
    page.keyboard.press("n")
    expect(page.locator(".slide.current .speaker-notes")).to_be_visible()
    expect(page.locator(".slide.current .speaker-notes")).to_contain_text(deck.slides[2].notes[0])
    page.keyboard.press("F5")
    page.wait_for_function("() => document.fullscreenElement")
    page.keyboard.press("f")

    with page.expect_download() as download:
        page.click("#save-powerpoint", force=True)
    assert page.evaluate(CUT_OFF) == []
    download.value.save_as(tmp_path / "slides.pptx")
    titles = [slide.title for slide in deck.slides]
    saved = Presentation(tmp_path / "slides.pptx").slides
    assert [slide.shapes.title.text.split() for slide in saved] == [title.split() for title in titles]
    with zipfile.ZipFile(tmp_path / "slides.pptx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    pictures = [Image.open(io.BytesIO(part)) for name, part in parts.items() if name.startswith("ppt/media/")]
    assert len(pictures) >= 10
    assert all(picture.getcolors(8) is None and not picture.text for picture in pictures)

    page.evaluate("() => { window.print = () => { window.wasPrinted = true; }; }")
    page.keyboard.press("Control+p")
    page.wait_for_function("() => window.wasPrinted")
    pdf = pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, display_header_footer=True)))
    printed = [one.extract_text() for one in pdf.pages]
    assert {(one.mediabox.width, one.mediabox.height) for one in pdf.pages} == {(960, 540)}
    for title, words in zip(titles, printed, strict=True):
        assert letters(title) in letters(words)
        assert "Syntheticdata" in letters(words)

    assert [line.words for line in audit.lines(demo, 2)] == [
        "Saved a PDF of slides from /present",
        "Downloaded slides.pptx",
    ]
    assert deck.people, "The demo's deck has a case."
    in_files = " ".join([*printed, str(pdf.metadata), *(part.decode("latin-1") for part in parts.values())]).casefold()
    everywhere = in_files + (page.content() + page.url).casefold()
    assert [member.person.id for member in roster(demo) if member.key in everywhere] == []
    assert [words for words in (*deck.people, "127.0.0.1", "localhost", "/present?") if words in in_files] == []


@pytest.fixture
def save(study, add):
    """Sends what a page would that shows who took part, and was drawn before the test began."""
    add({f"ZQ{n}_1_L.csv": recording(n) for n in range(71, 77)})
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    query = {"slides": f"{result_id}-people"}
    shown = {"query": query, "fingerprint": saving.fingerprint(deck_at(study, query))}
    client = create_app(study, "secret").server.test_client()
    client.get("/?token=secret")

    def post(ending, pictures=(), **changes):
        sent = {"marks": [{"stamp": exporting.consent_stamp(study)}], **shown, **changes}
        sent["pictures"] = [base64.b64encode(picture).decode() for picture in pictures]
        return client.post(f"/saved/slides.{ending}", json=sent, headers={"Origin": "http://localhost"})

    return post


def test_saving_is_audited_and_refuses_damaged_pictures_a_changed_deck_and_a_withdrawal(study, save):
    assert save("pptx", [png()]).status_code == 200
    assert audit.lines(study)[0].participants == [f"zq{n}" for n in range(71, 77)]
    for pictures in ([], [png(), png()], [b"<svg/>"], [png()[:-20]], [png((5000, 5000))]):
        assert "did not arrive whole" in save("pptx", pictures).text
    assert "The study has changed" in save("pdf", fingerprint="older").text
    correcting.correct_participant(study, "zq72", {"withdrawn": True})
    for ending in ("pdf", "pptx"):
        reply = save(ending, [png()])
        assert (reply.status_code, "has withdrawn" in reply.text) == (400, True)
    assert [line.action for line in audit.lines(study)].count("export") == 1


def test_printing_from_the_browser_s_menu_is_audited_and_obeys_a_withdrawal(dashboard, study, add):
    add({f"ZQ{n}_1_L.csv": recording(n) for n in range(71, 77)})
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    page = dashboard(study).context.new_page()  # On the first page, a refusal would count as an error in the console.
    page.goto(f"/present?slides={result_id}-people")
    expect(page.locator(".slide.current")).to_contain_text("took part")
    expect(page.locator(".slide-figure:not(:has(.main-svg))")).to_have_count(0)

    def printed():
        return " ".join(one.extract_text() for one in pypdf.PdfReader(io.BytesIO(page.pdf())).pages).replace(" ", "")

    assert "tookpart" in printed()
    assert audit.lines(study)[0].words == "Saved a PDF of slides from /present"
    correcting.correct_participant(study, "zq72", {"withdrawn": True})
    refusal = printed()
    assert "haswithdrawn" in refusal
    assert "tookpart" not in refusal
