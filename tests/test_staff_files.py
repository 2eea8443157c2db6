"""The folder of staff's files, on the command line and in the browser."""

import re

import pytest
from playwright.sync_api import expect

from plantar_dash.analyses.thermal import outlining
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.roster import member_called
from plantar_dash.readers.batch import files_under
from tests import staff_files
from tests.staff_files import stored
from tests.web.test_browser import go_to


@pytest.fixture
def folder(real_data):
    return real_data.parent / "cases"


def test_on_the_command_line(command, study, folder, tmp_path):
    def run(*arguments):
        return command(*arguments, "--study", study.folder)[1]

    files = run("import", folder)["files"]
    staff_files.check_outcomes((file["path"], file["status"], file["reason"]) for file in files)
    for name, mapping in staff_files.mappings(folder).items():
        (tmp_path / "mapping.json").write_text(mapping)
        run("import", folder / name, "--mapping", tmp_path / "mapping.json")
    run("import", folder / "P09_1_control.csv", "--answer", "same-samples=keep-both")
    axes = next(file["question"] for file in files if "zebris" in file["path"])
    run("import", folder / "zebris-cop.csv", "--answer", f"{axes['key']}=y-forward")
    staff_files.check_stored(study)

    rows = {(r["participant"], r["side"], r["activity"], r["region"]): r for r in run("measures")["rows"]}
    for person in ("P03", "P09"):
        integrals = [rows[person, "left", "walking", region]["pti_kpa_s"] for region in ("Heel", "Hallux")]
        assert integrals == pytest.approx([79.5, 44.1], abs=0.05)
    slow = rows["P01", "left", "walking", "Heel"]
    assert (slow["peak_kpa"], slow["note"]) == (None, "logged too slowly for peaks")
    assert rows["P02", "left", "walking", "Heel"]["peak_kpa"] == pytest.approx(285.8)
    assert rows["K05", "left", "walking", "Heel"]["steps"] >= 16

    ((with_leg, _),) = stored(study, "P911_2026-04-01.jpg")
    outlining.set_loop(study, with_leg.id, "left", staff_files.ROUND_THE_LEFT_SOLE, trims=True)
    ((stump, _),) = stored(study, "P908_2026-03-01.jpg")
    outlining.set_seed(study, stump.id, "left", (110, 210))
    pairs = {pair["participant"]: pair for pair in run("thermal")["asymmetry"]}
    assert pairs["P911"]["sites"] == [{"site": "heel", "difference_c": 2.7, "confirmed": False}]
    assert pairs["P903"]["sites"] == [{"site": "heel", "difference_c": 2.7, "confirmed": True}]
    assert (pairs["P908"]["flagged"], pairs["P908"]["sites"]) == (False, [])
    (wrongly_set,) = command("inspect", folder / "flir-wrong-settings.jpg")[1]["notes"]
    assert "298 °C" in wrongly_set


def test_in_the_browser(dashboard, study, folder):
    page = dashboard(study)
    go_to(page, "Upload")
    page.set_input_files("#folder-input", folder)
    expect(page.get_by_text(re.compile(r"Last upload, \d\d files"))).to_be_visible(timeout=90_000)
    rows = page.evaluate(
        """async () => {
            const rows = [];
            (await dash_ag_grid.getApiAsync('outcomes')).forEachNode(node => rows.push(Object.values(node.data)));
            return rows;
        }"""
    )
    staff_files.check_outcomes(row[:3] for row in rows)
    page.get_by_role("button", name="Y is front to back").click()
    expect(page.get_by_role("button", name="Y is front to back")).to_have_count(0)
    # The mapping form has tests of its own.
    for name, mapping in staff_files.mappings(folder).items():
        import_files(study, files_under([folder / name]), {"mapping-any": mapping})
    import_files(study, files_under([folder / "P09_1_control.csv"]), {"same-samples": "keep-both"})
    staff_files.check_stored(study)

    def person(name, path="/participants/person"):
        page.goto(f"{path}?person={member_called(study, name).handle}")
        return page.locator("main")

    expect(person("P903")).to_contain_text("2.7 °C warmer at the heel")
    expect(page.locator("main")).to_contain_text("confirmed")
    expect(person("P02")).to_contain_text("286")
    expect(person("P01")).to_contain_text("peaks in walking need 20 Hz")
    expect(person("R01", "/participants/person/details")).to_contain_text("HbA1c")
    assert not any(word in page.locator("main").inner_text() for word in staff_files.PRIVATE)

    for file, box in (("P911_2026-04-01.jpg", "165,8; 265,166"), ("P908_2026-03-01.jpg", "165,8; 265,190")):
        ((entry, _),) = stored(study, file)
        page.goto(f"/temperature/outlines?image={entry.id}&side=left&loop=trim")
        page.locator("#loop-corners").fill(box)
        page.locator("#loop-corners").press("Enter")
        expect(page.locator("main tbody tr").first).to_contain_text("LeftTrimmed")
    expect(person("P911", "/temperature/person")).to_contain_text("2.7 °C warmer at the heel")
    expect(person("P908", "/temperature/person")).to_contain_text("largest difference is under 0.1 °C")
    expect(page.locator("main")).to_contain_text("metatarsal heads could not be compared")
