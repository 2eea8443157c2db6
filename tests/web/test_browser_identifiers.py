"""Marked values under identifying headings reach nothing that a user or an administrator can see."""

import io
import re
import sys
import zipfile
from urllib.parse import unquote

from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import participants
from plantar_dash.web.app import PAGES
from tests.web.test_browser import go_to, upload

# A name, a birth date, a phone, a postcode, a record number and a town, and last a heading that tells nothing.
HEADINGS = {
    "english": ["Patient's name", "Born", "Mobile", "Postcode", "NHS number", "Town", "Remarks"],
    "german": ["Patientenname", "Geb.-Datum", "Rufnummer", "PLZ", "Fallnummer", "Wohnort", "Sonstiges"],
    "french": ["Nom de famille", "Né le", "Portable", "Code postal", "N° de séjour", "Ville", "Remarques"],
    "spanish": ["Apellidos", "F. nac.", "Móvil", "C.P.", "Historia clínica", "Población", "Otros"],
    "italian": ["Cognome", "Nato il", "Recapito", "CAP", "Cartella", "Comune", "Varie"],
}
MARKED = re.compile(r"Zorbel|17\.03\.19|0171 5550|(?<![\w.])9731\d(?![\w.])|KX4711|Quillton")


def marked_sheet(headings, ids):
    rows = [["participant", *headings, "HbA1c", "UPDRS"]]
    for n, one in enumerate(ids):
        marks = [f"Zorbel{'abcd'[n]}", f"17.03.195{n}", f"0171 5550{n}", f"9731{n}", f"KX4711{n}", "Quillton"]
        rows.append([one, *marks, f"son is Tom Zorbel{'abcd'[n]}", f"6,{n + 1}", f"2{n}"])
    return "".join(";".join(row) + "\n" for row in rows)


def text_of(download):
    if not download.startswith(b"PK"):
        # A report carries the plotting library, which is full of numbers.
        return re.sub(r"(?s)<script>.{500000,}?</script>", "", download.decode())
    with zipfile.ZipFile(io.BytesIO(download)) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


def test_marked_values_appear_in_no_page_download_log_or_history(servers, visit, demo, tmp_path):
    log = tmp_path / "server.log"
    with log.open("w") as stream:
        page = visit(servers([sys.executable, "-m", "plantar_dash", "--study", demo.folder], stderr=stream))
    responses = []
    page.on("response", lambda response: "_dash-update" in response.url and responses.append(response))
    members = [member for member in roster(demo) if member.entries]
    ids = [member.person.id for member in members]
    sheets = {
        f"{language}.csv": marked_sheet(headings, ids[4 * n : 4 * n + min(n + 1, 4)])
        for n, (language, headings) in enumerate(HEADINGS.items())
    }
    go_to(page, "Upload")
    upload(page, sheets)
    expect(page.get_by_text("5 files: 5 imported")).to_be_visible()
    expect(page.get_by_text("“Geb.-Datum”, “Rufnummer”")).to_be_visible()
    analysis = running.run(demo, PROFILES, ProfileRequest(), review=False)
    person = members[0].handle

    seen = {}
    for path in PAGES:
        with page.expect_response(
            lambda response: "_dash-update" in response.url and "page.children" in response.request.post_data
        ):
            page.evaluate("to => dash_clientside.set_props('url', {href: to})", f"{path}?person={person}")
        if path.endswith("details"):
            expect(page.get_by_text("HbA1c: 6,1; UPDRS: 20")).to_be_visible()
    seen["pages"] = "".join(response.text() for response in responses if response.status == 200)
    names = [f"{analysis}/{name}" for name in ("report.html", "tables.xlsx", "members.csv", "summary.csv")]
    for name in (*names, f"participant.html?person={person}", "audit.csv"):
        download = page.request.get(f"/download/{name}")
        assert download.ok
        seen[name] = text_of(download.body())
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    seen["history"] = unquote(str([(entry["url"], entry["title"]) for entry in history]))
    seen["log"] = log.read_text("utf-8")
    # What is not in the catalogue cannot reach the page of an analysis that was not run here either.
    seen["catalogue"] = "\n".join(demo.db.iterdump())

    assert {where: MARKED.findall(text) for where, text in seen.items()} == {where: [] for where in seen}
    assert "HbA1c" in seen[f"{analysis}/tables.xlsx"] and "UPDRS" in seen[f"{analysis}/tables.xlsx"]
    assert len(history) > 5
    assert sum("UPDRS" in one.other for one in participants.everyone(demo).values()) == 14


def test_staff_admit_a_column_and_hold_it_back_again(dashboard, study, add):
    add({"sheet.csv": "participant,HbA1c,Klinik (Abt.),Größe/Ort\nP1,6.8,Zorbelton,Quillton\n"})
    page = dashboard(study)
    page.on("dialog", lambda dialog: dialog.accept())
    go_to(page, "Participants")
    row = page.get_by_role("row").filter(has_text="Klinik (Abt.)")
    row.get_by_role("button", name="Admit").click()
    expect(page.get_by_text("Admitted the column “Klinik (Abt.)”.")).to_be_visible()
    assert participants.everyone(study)["p1"].other == {"HbA1c": "6.8", "Klinik (Abt.)": "Zorbelton"}
    page.get_by_text("2 columns shown").click()
    row.get_by_role("button", name="Hold back").click()
    expect(row).to_contain_text("Staff chose so")
    assert participants.everyone(study)["p1"].other == {"HbA1c": "6.8"}
