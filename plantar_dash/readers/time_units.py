"""Whether a clock of bare numbers counts seconds, as it usually does, or a logger's milliseconds."""

from collections.abc import Sequence

import numpy as np

from plantar_dash.model.arrays import Floats, fingerprint
from plantar_dash.model.wording import duration
from plantar_dash.readers.headers import spelling
from plantar_dash.readers.source import Source

TIME_UNIT_QUESTION = "time-unit-"
_FIRST_ROWS = 10_000
_LEAST_SPAN = 1000  # As milliseconds, less would not hold a stride.
_LONGEST_USUAL_S = 7200
_SLOWEST_USUAL_STEP_S = 3
_SINCE_1970 = 1e9
_SUDDEN_SHARE = 0.1  # Of the load's range. Logged once a second, sitting down or a step is a jump of far more.


def _is_gradual(values: Floats) -> bool:
    total = np.nansum(values[:_FIRST_ROWS], axis=1)
    return bool(np.abs(np.diff(total)).max() < _SUDDEN_SHARE * np.ptp(total))


def unstated_time_unit(stamps: Floats, values: Floats, headings: Sequence[str], source: Source) -> str:
    """Empty where nothing speaks against seconds. `values` has the sensors' readings in each stamp's row."""
    steps = np.diff(stamps[:_FIRST_ROWS])
    rises = steps[steps > 0]
    # Two feet may share each stamp. Where more rows do, it is a coarse one in seconds.
    if len(rises) <= len(steps) / 3 or stamps[0] > _SINCE_1970:
        return ""
    step = float(np.median(rises))
    span = float(np.nanmax(stamps) - np.nanmin(stamps))
    if round(step, 6) < 1:
        return ""
    key = TIME_UNIT_QUESTION + fingerprint([spelling(heading) for heading in headings], round(step))[:8]
    is_unusual = step > _SLOWEST_USUAL_STEP_S or span > _LONGEST_USUAL_S or _is_gradual(values)
    if key not in source.answers and not (is_unusual and span >= _LEAST_SPAN):
        return ""
    return source.ask(
        f"The time has no unit, and rises by {step:g} from row to row. Is it in seconds or milliseconds? Tables with "
        "the same headings and that step will be taken the same way.",
        key,
        {
            "s": f"Seconds: this recording lasts {duration(span)}",
            "ms": f"Milliseconds: this recording lasts {duration(span / 1000)}",
        },
    )
