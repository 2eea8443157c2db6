"""Rebuilding saved models: the same settings on today's recordings, as the next version."""

from plantar_dash.model.arrays import from_json
from plantar_dash.model.errors import Refused
from plantar_dash.study import references
from plantar_dash.study.store import Study
from plantar_dash.workflows import gait, profiles, thermal
from plantar_dash.workflows.progress import Progress, silent
from plantar_dash.workflows.references import named

# The kind of job for each kind of analysis that can be saved under a name.
REBUILD_JOBS = {profiles.KIND: "rebuild", gait.KIND: "rebuild-gait", thermal.KIND: "rebuild-thermal"}


def rebuild_gait(study: Study, name: str, progress: Progress = silent) -> int:
    request = from_json(named(study, name, gait.KIND).request, gait.GaitRequest)
    result_id = gait.find_gait_models(study, request, progress)
    references.save(study, result_id, name)
    return result_id


def rebuild_thermal(study: Study, name: str, progress: Progress = silent) -> int:
    request = from_json(named(study, name, thermal.KIND).request, thermal.ThermalRequest)
    result_id = thermal.analyse_thermograms(study, request, progress)
    model = thermal.load_thermal(study, result_id).model
    if isinstance(model, str):
        raise Refused(f"“{name}” cannot be rebuilt. {model}")
    references.save(study, result_id, name)
    return result_id
