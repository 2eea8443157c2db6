"""The profiles' mean pressure pictures, on the one scale that they share."""

from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.contract import View
from plantar_dash.model.wording import count
from plantar_dash.present import theme
from plantar_dash.present.pressure import known_values, pressure_picture
from plantar_dash.present.pressure_scale import PressureScale, scale_for
from plantar_dash.study import clinic
from plantar_dash.study.store import Study

VIEW_KEY = "feet"
RELATIVE = "relative"
PEAKS = "peaks"
WITHHELD = "Withheld: it would rest on fewer than five people."


def shows_pictures(result: Profiles, view: View) -> bool:
    """Profiles of peak pressure may differ in nothing but level, which relative pressure hides."""
    default = PEAKS if result.request.method.distance == "peaks" else RELATIVE
    return bool(result.pictures) and view.get(VIEW_KEY, default) == PEAKS


def common_scale(study: Study, result: Profiles) -> PressureScale:
    pictures = list(result.pictures.values())
    highest = [known_values(one.picture).max(initial=0) for one in pictures]
    return scale_for(pictures[0].unit, highest, clinic.settings(study).limit_kpa)


def mean_picture(result: Profiles, cluster: Cluster, scale: PressureScale, height: int) -> theme.Figure | None:
    """None where it is withheld."""
    mean = result.pictures.get(cluster.number)
    if mean is None:
        return None
    return pressure_picture(mean.picture, "right", height=height, scale=scale)


def picture_words(result: Profiles, cluster: Cluster, scale: PressureScale) -> str:
    mean = result.pictures[cluster.number]
    highest = scale.number(known_values(mean.picture).max(initial=0))
    return f"Mean of {count(mean.feet, 'foot')}, up to {highest} {scale.unit}"


def explanation(scale: PressureScale) -> str:
    return (
        f"Each sensor's peak in {scale.unit}, averaged over a profile's feet, with left feet mirrored. "
        "Hot spots lie in different places, so the mean is lower than each foot's own peak."
    )
