"""The parameters by which the API's analyses choose their cohort."""

from collections.abc import Iterable

from plantar_dash.api import checks
from plantar_dash.api.dataset import chosen_set
from plantar_dash.api.where import WhereArgument, where_from
from plantar_dash.model.recording import RecordingSet
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study.store import Study


def selection_from(
    study: Study,
    sets: list[tuple[RecordingSet, int]],
    recording_set: str | None,
    where: WhereArgument,
    groups: str | Iterable[str] | None = None,
    balanced_seed: int | None = None,
) -> Selection:
    return Selection(
        set=chosen_set(study, recording_set, sets),
        groups=checks.texts("groups", groups),
        balanced_seed=None if balanced_seed is None else checks.seed(balanced_seed, "balanced_seed"),
        where=where_from(study, where),
    )
