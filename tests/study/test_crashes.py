import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The driver forks.")


def drive(scenario, scratch):
    """The driver asserts what must hold after each fault; see `aftermath` there."""
    done = subprocess.run(
        [sys.executable, "-m", "tests.study.crashing", scenario, scratch],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_fifty_kills_lose_nothing_that_was_acknowledged(tmp_path):
    found = drive("kill", tmp_path)
    assert sum(found.values()) == 50
    assert all(found.get(case) for case in ("import failed", "analysis failed", "erasure absent")), found


def test_a_write_that_fails_ends_the_job_with_its_cause(tmp_path):
    catalogue, file = drive("fill", tmp_path)
    assert "could not be written" in catalogue
    assert "File too large" in file
