"""`plantar_dash.gait`."""

from collections.abc import Iterable
from functools import cached_property
from typing import get_args

import pandas as pd

from plantar_dash.analyses.gait import document, finding
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.gait.finding import Example, Gait, GaitRequest
from plantar_dash.analyses.gait.method.settings import MOST_MODELS, Feet, GaitMethod, Kernel
from plantar_dash.analyses.gait.people import steps_as_data
from plantar_dash.api import checks
from plantar_dash.api.choosing import selection_from
from plantar_dash.api.dataset import Dataset, study_of
from plantar_dash.api.frames import frame, spread
from plantar_dash.api.result import AnalysisResult, of_other_sets, pictures_in, run
from plantar_dash.api.where import WhereArgument
from plantar_dash.contract import Opened
from plantar_dash.model.recording import STEP_FEATURES
from plantar_dash.present.document import Picture, Section


class GaitResult(AnalysisResult):
    """What `gait` found. `plot` draws each model's centre-of-pressure line.

    Attributes
    ----------
    agreement : float
        The share of held-out steps to which an SVM gives the clustering's model. It is no diagnostic accuracy.
    objective : float
        What fuzzy c-means minimised.
    """

    def __init__(self, opened: Opened[GaitRequest, Gait]) -> None:
        found = opened.result
        others = of_other_sets(opened.study, finding.walking_sets(opened.study), found.set)
        super().__init__(opened.study, [*found.left_out, *others], synthetic=found.set.synthetic, flow=opened.flow)
        self._opened = opened
        self._found = found
        self.agreement = found.agreement
        self.objective = found.models.objective

    @cached_property
    def steps(self) -> pd.DataFrame:
        """One row per step: whose it is, its cluster from 1, `start_s`, `contact_s`, features and memberships.

        The ten `feature_<name>` are shares of their maxima, and the `membership_<cluster>` add up to 1.
        """
        clusters = range(1, len(self._found.names) + 1)
        records = []
        for step in steps_as_data(self._found.sample.walkers, self._found.placed):
            features = spread("feature", STEP_FEATURES, step.pop("features"))
            memberships = spread("membership", clusters, step.pop("memberships"))
            records.append(step | features | memberships)
        return frame(records)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """One row per model: cluster, name, number of steps, and the ten features of its centre."""
        records = []
        for label, name in enumerate(self._found.names):
            steps = int((self._found.labels == label).sum())
            centre = spread("feature", STEP_FEATURES, self._found.models.centres[label])
            records.append({"cluster": label + 1, "name": name, "steps": steps} | centre)
        return frame(records)

    def _summary_words(self) -> str:
        return GAIT.summary(self._found)

    def _main_pictures(self) -> list[Picture]:
        return pictures_in(document.models_section(self._found))

    def _sections(self) -> list[Section]:
        return GAIT.document(self._opened).sections


def gait(
    feet: Dataset,
    *,
    clusters: int | None = None,
    sides: Feet = "mirrored",
    kernel: Kernel = "gaussian",
    recording_set: str | None = None,
    where: WhereArgument = None,
    groups: str | Iterable[str] | None = None,
    balanced_seed: int | None = None,
    example: Example | None = None,
    seed: int = 0,
) -> GaitResult:
    """Find models of the centre-of-pressure line by fuzzy c-means, as docs/gait.md describes.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`, with walks or tables of step features.
    clusters : int, optional
        The number of models, from 2 to 10. By default 2, or 4 for both feet unmirrored.
    sides : {"mirrored", "both", "left", "right"}
        Which feet to take, as with the command's --feet. "both" takes the feet as they are, without mirroring.
    kernel : {"gaussian", "linear", "polynomial"}
        Of the SVM that learns the models.
    recording_set : str, optional
        Words that pick out a set of recordings, such as "pedar". By default the largest.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    groups : str or list of str, optional
        Take only these groups.
    balanced_seed : int, optional
        Draw equally many people from each group, with this seed.
    example : {"both", "left", "right"}, optional
        Cluster one of the published tables of steps, in place of any of `feet`.
    seed : int
        For everything that is drawn at random.

    Returns
    -------
    GaitResult

    Raises
    ------
    Refused
        If there are too few steps, or as `InvalidParameter` if an argument is not permitted.
    """
    study = study_of(feet)
    method = GaitMethod(
        feet=checks.one_of("sides", sides, get_args(Feet)),
        clusters=None if clusters is None else checks.whole("clusters", clusters, 2, MOST_MODELS),
        kernel=checks.one_of("kernel", kernel, get_args(Kernel)),
        seed=checks.seed(seed),
    )
    if example is not None:
        request = GaitRequest(method=method, example=checks.one_of("example", example, get_args(Example)))
        return GaitResult(run(study, GAIT, request))
    selection = selection_from(study, finding.walking_sets(study), recording_set, where, groups, balanced_seed)
    return GaitResult(run(study, GAIT, GaitRequest(selection, method)))
