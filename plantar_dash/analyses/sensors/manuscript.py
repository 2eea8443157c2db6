"""What a manuscript says of a sensor reduction, and the call that repeats it."""

from collections.abc import Mapping

from plantar_dash.analyses.sensors.document import ReductionView
from plantar_dash.analyses.sensors.finding import Sensors
from plantar_dash.model.wording import count
from plantar_dash.present.methods import MethodsText, analysed_sentence
from plantar_dash.present.python_call import PythonCall


def methods(result: Sensors, options: Mapping[str, str]) -> MethodsText:
    insole = result.insoles[0]
    view = ReductionView(insole, options)
    reduction = insole.reduction
    device = f"synthetic {insole.device}" if result.synthetic else insole.device
    cut = "the knee of the number of groups" if view.threshold == reduction.tree.knee else "our own choice"
    sentences = [
        analysed_sentence(count(insole.recordings, "recording"), insole.people, device),
        f"Of {count(len(reduction.placement.positions), 'sensor')}, the {len(reduction.channels):,} that were sound "
        "and varied were joined in a minimum spanning tree on 1 − r, where r is Pearson's correlation.",
        f"The tree was cut at {view.threshold:g} ({cut}), and groups with under {view.variance_percent:g}% of the "
        "variance were dropped.",
        f"A set of {count(view.size, 'sensor')} was chosen, and a linear map from it to all sensors was fitted, on "
        "the first half of each recording.",
        "The signal kept was that map's pooled R² on the second half, which was compared with that of as many "
        "sensors from the tree and of the eight standard positions.",
    ]
    return MethodsText(sentences, ("scipy",))


def python_call(result: Sensors, options: Mapping[str, str]) -> PythonCall:
    view = ReductionView(result.insoles[0], options)
    request = result.request
    arguments = {
        "pool": request.pool,
        "recording_numbers": request.recordings or None,
        "size": view.size,
        "threshold": view.threshold,
        "variance_percent": view.variance_percent,
    }
    return PythonCall("sensors", arguments, request.selection, ("best", "r2", "groups"))
