"""Makes the manual's pictures from the synthetic demo: `python3 run.py python -m docs.pictures.make [NAME]...`"""

import argparse
import io
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from plantar_dash.demo.files import write_cohort
from plantar_dash.pipeline.roster import roster
from plantar_dash.web.demo_study import open_demo
from tests.browser import QUIET_CHROMIUM, chromium_path, serving
from tests.web.test_accessibility import DRAWN, GO

WIDTH_PX = 1366


@dataclass(frozen=True)
class Shot:
    """The part of a page that the selector `part` names, in a window of that height. `person` is a key."""

    path: str
    person: str | None = None
    height_px: int = 768
    part: str = "main"


SHOTS = {
    "overview": Shot("/", part="body"),
    "profiles": Shot("/profiles"),
    "person": Shot("/participants/person", "demo-p02", height_px=754),
    "fitting": Shot("/participants/fitting", "demo-p04", height_px=736),
    "history": Shot("/participants/history", "demo-p04"),
    "follow-up": Shot("/participants/person/follow-up", "demo-p07", height_px=1070),
    "trust": Shot("/profiles/trust"),
    "differences": Shot("/differences", height_px=790),
    "slides": Shot("/slides"),
    "traces": Shot("/preprocessing"),
    "sensors": Shot("/sensors", height_px=740),
    "gait": Shot("/gait", height_px=670),
    "temperature": Shot("/temperature/person", "demo-p01"),
    "sway": Shot("/sway", height_px=662),
    "upload": Shot("/upload"),  # Last, since it adds files to the study.
}


def drop_files(page: Page, folder: Path) -> None:
    """One new foot that imports, one that needs a mapping, and a file that is no recording."""
    recordings = [path for path in write_cohort(folder, patients=1, volunteers=1, seed=1) if "P01" in path.name]
    renamed = [path.rename(path.with_name(path.name.replace("P01", "P26"))) for path in recordings]
    unknown = folder / "DEMO-P27_1_L.csv"
    rows = [f"{sample / 50},{sample % 50},{(sample + 20) % 50}" for sample in range(500)]
    unknown.write_text("\n".join(["time,A0,A1", *rows]), encoding="utf-8")
    empty = folder / "DEMO-P28_1_L.csv"
    empty.touch()
    page.set_input_files("#files-input", [*renamed, unknown, empty])
    page.get_by_text("Waiting for your answer").wait_for()


def save(page: Page, part: str, path: Path) -> None:
    page.wait_for_function(DRAWN, polling=250)
    page.wait_for_timeout(1500)  # Grids and figures settle over several frames.
    box = page.locator(part).bounding_box()
    with Image.open(io.BytesIO(page.screenshot(clip=box))) as image:
        # A palette takes a third of the room. This method keeps rare colours, such as those of a scale.
        image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)


def make(names: list[str], scratch: Path) -> None:
    study = open_demo(scratch / "demo")
    handles = {member.key: member.handle for member in roster(study)}
    command = [sys.executable, "-m", "plantar_dash", "--study", str(study.folder)]
    with serving(command) as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(playwright.chromium), args=QUIET_CHROMIUM)
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(link)
        page.get_by_label("Dismiss these hints").click()
        page.locator("#tour").wait_for(state="hidden")
        for name in names:
            shot = SHOTS[name]
            page.set_viewport_size({"width": WIDTH_PX, "height": shot.height_px})
            if shot.path != "/":
                page.evaluate(GO, f"{shot.path}?person={handles[shot.person]}" if shot.person else shot.path)
            page.wait_for_function(DRAWN, polling=250)
            if name == "upload":
                drop_files(page, scratch / "files")
            page.mouse.move(0, 0)
            save(page, shot.part, Path(__file__).with_name(f"{name}.png"))
            print(name, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all of: {', '.join(SHOTS)}")
    parser.add_argument("--demo", type=Path, help="a demo to copy, which saves building one")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SHOTS):
        parser.error(f"no such picture: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.demo:
            shutil.copytree(arguments.demo, Path(scratch) / "demo")
        make([name for name in SHOTS if name in (arguments.names or SHOTS)], Path(scratch))


if __name__ == "__main__":
    main()
