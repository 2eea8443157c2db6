"""Findings of patients with thermograms and two walks each: `python -m benchmarks.findings [PATIENTS]`."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.browser import median_opening, opened_in_browser
from benchmarks.running import OURS, ours
from plantar_dash.analyses.findings import attention
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import roster
from plantar_dash.readers.batch import files_under
from plantar_dash.study import clinic
from tests.analyses.findings.people import thermograms, walk_file
from tests.analyses.measures.walks import LOADS
from tests.browser import serving

_REPEATS = 5


def write_patients(folder: Path, patients: int) -> None:
    """One in ten has a warm spot, and one in five a rise."""
    random = np.random.default_rng()
    folder.mkdir()
    sheet = ["participant,group,risk category"]
    for number in range(patients):
        name = f"P{number + 1:04}"
        files = thermograms(name, "2025-03-02", hot_c=4 * (random.random() < 0.1))
        files |= walk_file(name, "2025-03-01")
        files |= walk_file(name, "2025-06-01", LOADS * (1.3 if random.random() < 0.2 else 1))
        for file, text in files.items():
            (folder / file).write_text(text)
        sheet.append(f"{name},patient,{random.integers(4)}")
    (folder / "participants.csv").write_text("\n".join(sheet))


def main(scratch: Path, patients: int) -> None:
    write_patients(scratch / "files", patients)
    study = open_study(scratch / "study", create=True)
    import_files(study, files_under([scratch / "files"]))
    clinic.change(study, ClinicSettings(follows_patients=True))
    began = time.perf_counter()
    attention.refresh(study)
    print(f"Checking {patients:,} patients once, as the import does: {time.perf_counter() - began:.1f} s")

    began = time.perf_counter()
    reopened = open_study(study.folder)
    found = attention.read(reopened, roster(reopened))
    print(f"Opening the study and reading {len(found.open):,} findings: {time.perf_counter() - began:.2f} s")
    runs = [ours("findings", "--study", study.folder) for _ in range(_REPEATS)]
    print(f"The command, with its start: {statistics.median(run.seconds for run in runs):.2f} s")
    with serving([*OURS, "--study", str(study.folder)]) as link, opened_in_browser(link) as page:
        for address in ("/", "/participants"):
            print(f"{address} from the click to the paint: {median_opening(page, address, '/account', _REPEATS):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 1000)
