"""Each profile's mean pressure picture, where the device has more sensors than regions."""

from collections import Counter
from dataclasses import replace

from plantar_dash.analyses.measures.measuring import measure_ahead, measure_foot
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import MeanPicture
from plantar_dash.model.errors import Unavailable
from plantar_dash.numerics.pictures import PeakPicture, common_picture
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.progress import Progress, part
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.study import recordings
from plantar_dash.study.store import Study


def _has_enough_people(feet: list[Foot]) -> bool:
    return len({foot.key for foot in feet}) >= LEAST_PEOPLE


def _mean_picture(study: Study, members: list[Foot]) -> MeanPicture | None:
    feet: list[Foot] = []
    pictures: list[PeakPicture] = []
    for foot in members:
        measures = measure_foot(study, foot)
        if not isinstance(measures, Unavailable) and measures.picture:
            feet.append(foot)
            pictures.append(measures.picture)
    if not _has_enough_people(feet):
        return None
    picture = common_picture(pictures, [foot.side for foot in feet])
    return MeanPicture(replace(picture, values=picture.values.round(2)), feet[0].unit, len(feet))


def _pictured_members(result: Profiles) -> dict[int, list[Foot]]:
    """By cluster. Only feet in one unit can be averaged, and only those of a known side can be mirrored."""
    feet = [Foot(foot.trials) for foot in result.feet]
    ((unit, _),) = Counter(foot.unit for foot in feet).most_common(1)
    members = {}
    for cluster in result.shown:
        own = [feet[index] for index in cluster.members if feet[index].unit == unit and feet[index].side]
        if _has_enough_people(own):
            members[cluster.number] = own
    return members


def _can_have_pictures(study: Study, result: Profiles) -> bool:
    layout = recordings.layout(study, result.feet[0].entry.layout_key)
    return layout.is_dense and result.layout.quantity == "pressure"


def with_pictures(study: Study, result: Profiles, progress: Progress) -> Profiles:
    if not _can_have_pictures(study, result):
        return result
    members = _pictured_members(result)
    measure_ahead(study, [foot for own in members.values() for foot in own], part(progress, 0, 0.7))
    pictures = {}
    for done, (number, own) in enumerate(members.items()):
        progress(0.7 + 0.3 * done / len(members), f"Drawing picture {done + 1} of {len(members)}")
        if picture := _mean_picture(study, own):
            pictures[number] = picture
    return replace(result, pictures=pictures)
