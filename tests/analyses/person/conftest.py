import pytest

from tests.analyses.measures.walks import as_file, walk
from tests.analyses.person.walks import opened, varied


@pytest.fixture
def view(study, add):
    """Both feet, with 14 mid-gait steps each."""
    steps = varied(walk(16))
    add({"P1_1_L.csv": as_file(steps), "P1_1_R.csv": as_file(0.5 * steps)})
    return opened(study).shown


@pytest.fixture
def foot(view):
    return view.measures("left")
