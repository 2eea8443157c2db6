"""A form gives back the very request that it was drawn for."""

import pytest
from dash import html

from plantar_dash.analyses.gait.finding import GaitRequest
from plantar_dash.analyses.gait.method.settings import GaitMethod
from plantar_dash.analyses.gait.pages.frame import FRAME as GAIT
from plantar_dash.analyses.sensors.finding import SensorRequest
from plantar_dash.analyses.sensors.pages.frame import FRAME as SENSORS
from plantar_dash.analyses.thermal.finding import ThermalRequest
from plantar_dash.analyses.thermal.insoles import WarmingRequest
from plantar_dash.analyses.thermal.pages.frame import FRAME as THERMAL
from plantar_dash.analyses.thermal.pages.insoles import FRAME as WARMING
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import RecordingSet
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study import results
from plantar_dash.ui.selection import typed_seed
from tests.analyses.thermal.test_finding import cohort

GONE = RecordingSet("a device that has gone", "walking", in_shoe=True, synthetic=False, regions=("Heel",))
RARE = Selection(GONE, groups=("Type 2", "control"), balanced_seed=0)


def pressed(frame, study, request):
    parts = html.Div(frame.fields(study, request))._traverse()
    controls = {getattr(part, "id", None): part for part in parts}
    values = []
    for control in map(controls.get, frame.control_ids):
        if hasattr(control, "options"):
            chosen = control.value if isinstance(control.value, list) else [control.value]
            assert set(chosen) <= {option["value"] for option in control.options}
        values.append(control.value)
    return frame.request_from(values)


@pytest.mark.parametrize(
    ("frame", "asked"),
    [
        (GAIT, GaitRequest(RARE, GaitMethod("left", 7, "linear", 2**32 - 1))),
        (GAIT, GaitRequest(method=GaitMethod(seed=3), example="left")),
        (THERMAL, ThermalRequest(RARE, positive="Type 2", against="control", seed=9)),
        (THERMAL, ThermalRequest(Selection(GONE), features_only=True)),
        (WARMING, WarmingRequest(RARE)),
        (SENSORS, SensorRequest("0123456789ab", (4, 2000))),
    ],
)
def test_what_is_no_longer_offered_is_still_shown(study, frame, asked):
    assert pressed(frame, study, asked) == asked


@pytest.mark.parametrize("options", [["--no-model"], ["--against", "a", "--seed", 5]])
def test_the_button_gives_the_command_s_result_again(study, add, command, options):
    add(cohort("A", "B"))
    command("thermal", "--study", study.folder, *options)
    (stored,) = results.listed(study, "thermal")
    request = pressed(THERMAL, study, running.request_of(THERMAL.analysis, stored))
    assert running.run(study, THERMAL.analysis, request) == stored.id


@pytest.mark.parametrize("typed", ["-5", "1.5", "4294967296", "x"])
def test_a_bad_seed_is_refused(typed):
    with pytest.raises(Refused, match="Seed"):
        typed_seed(typed)
