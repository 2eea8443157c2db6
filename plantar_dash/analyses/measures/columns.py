"""The data dictionary: every column of the table of measures, with its unit and meaning."""

from dataclasses import dataclass
from typing import Literal

from plantar_dash.present.table import Table

ValueType = Literal["text", "number", "whole number", "true or false"]


@dataclass(frozen=True)
class Variable:
    """`title` is for pages. Most columns need none, as only the measures can be chosen there."""

    name: str
    type: ValueType
    meaning: str
    unit: str | None = None
    title: str = ""


def _number(name: str, unit: str | None, meaning: str, title: str = "") -> Variable:
    return Variable(name, "number", meaning, unit, title)


OF_FOOT = [
    Variable("participant", "text", "The participant's ID."),
    Variable("session", "text", "The session."),
    Variable("condition", "text", "The footwear or barefoot, and any word that names the trial. Empty if none."),
    Variable("side", "text", "left or right. Empty where it is not known."),
    Variable("activity", "text", "walking or standing."),
]
REGION = Variable("region", "text", "The region of the sole. MTH1 to MTH5 are the metatarsal heads.")
STEPS = Variable("steps", "whole number", "How many steps of this foot were measured. Empty in standing.")
OF_STEP = [
    Variable("step", "whole number", "The step's number among this foot's measured steps, over all its trials."),
    Variable("trial", "text", "The trial that the step is from."),
    _number("start_s", "s", "When the contact began, from the start of its recording."),
]
OF_REGION = [
    _number(
        "comparable_peak_kpa",
        "kPa",
        "The peak after averaging each frame over about 2 cm². Compare this one with limits and between devices. "
        "Empty where sensors are larger than that, or do not cover the sole.",
        "Peak pressure over 2 cm²",
    ),
    _number(
        "peak_kpa",
        "kPa",
        "The region's highest sensor. In standing, every peak is the 95th percentile over time. "
        "Walking logged at under 20 Hz gives no peak of any kind.",
        "Peak pressure, highest sensor",
    ),
    _number(
        "pti_kpa_s",
        "kPa·s",
        "Walking: each frame's highest sensor times the frame's duration, summed over the step.",
        "Pressure-time integral",
    ),
    _number(
        "peak_force_n",
        "N",
        "The highest force on the region: pressure times each sensor's own area, summed, or the device's newtons.",
        "Peak force",
    ),
    _number("fti_n_s", "N·s", "Walking: that force, integrated over the step.", "Force-time integral"),
    _number("contact_area_cm2", "cm²", "The largest area above 0 kPa in any frame.", "Contact area"),
    _number("mean_kpa", "kPa", "Standing: the mean over time and the region's sensors.", "Mean pressure"),
    _number("mean_force_n", "N", "Standing: the mean force on the region.", "Mean force"),
    _number(
        "peak_raw",
        None,
        "Uncalibrated devices: the highest sensor in the device's own units, in walking above its level in the air. "
        "It can be compared only within one insole.",
        "Peak reading, uncalibrated",
    ),
    _number(
        "load_share_pct",
        "%",
        "The region's share of the load on all sensors: of the force, or where that is not known of the readings.",
        "Share of the load",
    ),
]
STEP_TIMING = [
    _number("contact_s", "s", "How long the foot bore over a tenth of its load or, on a plate, any load."),
    _number("stride_s", "s", "From one measured step of this foot to the next. Empty on a plate."),
]
FOOT_TIMING = [
    _number("stride_cv", None, "The strides' standard deviation over their mean, so 0.03 is 3%."),
    _number("cadence_per_min", "steps/min", "Steps of both feet per minute: 120 over the stride time."),
    _number("double_support_pct", "%", "The share of a stride with both feet on the ground. It needs both feet."),
    _number("contact_symmetry_pct", "%", "The right contact time minus the left, over their mean. 0 is symmetrical."),
    _number("force_symmetry_pct", "%", "The same for the whole foot's peak force."),
]
OF_RECORDING = [
    Variable(
        "mid_gait",
        "true or false",
        "False where a walk had no mid-gait step, so that the contacts that it has were measured.",
    ),
    _number("standing_s", "s", "How much standing was measured."),
    Variable("date", "text", "The date of the first trial, as year-month-day."),
    Variable("device", "text", "The device. Its sensors' size decides which measures there are."),
    Variable("synthetic", "true or false", "Whether the recording was generated, and is of no real person."),
]
NOTE = Variable("note", "text", "What is in doubt or missing here, such as a faulty sensor or an amputation.")
OF_PERSON = [
    Variable("group", "text", "The participant's group."),
    Variable("sex", "text", "f, m or other."),
    _number("age_years", "years", "Age."),
    _number("height_cm", "cm", "Height."),
    _number("weight_kg", "kg", "Weight."),
    _number("bmi_kg_m2", "kg/m²", "Weight over height squared."),
    Variable("risk_category", "whole number", "The foot risk category, from 0 to 3."),
    Variable("ulcer_history", "text", "As on the participant sheet, or yes if an earlier ulcer is recorded."),
    Variable("amputation", "text", "As on the participant sheet."),
]


def limit_names(name: str) -> tuple[str, str]:
    return f"{name}_low", f"{name}_high"


def _with_intervals(measures: list[Variable]) -> list[Variable]:
    variables = []
    for measure in measures:
        low, high = limit_names(measure.name)
        variables.append(measure)
        variables.append(_number(low, measure.unit, f"The lower end of the 95% interval of {measure.name}."))
        variables.append(_number(high, measure.unit, f"The upper end of the 95% interval of {measure.name}."))
    return variables


_STANDING_ONLY = ("mean_kpa", "mean_force_n", "standing_s")


def _of_walking(variables: list[Variable]) -> list[Variable]:
    return [variable for variable in variables if variable.name not in _STANDING_ONLY]


_TIMING = [*_with_intervals(STEP_TIMING), *FOOT_TIMING]
_MEANS = [*_with_intervals(_of_walking(OF_REGION)), *(one for one in OF_REGION if one.name in _STANDING_ONLY)]
PER_REGION = [*OF_FOOT, REGION, STEPS, *_MEANS, *_TIMING, *OF_RECORDING, NOTE, *OF_PERSON]
PER_STEP = _of_walking([*OF_FOOT, REGION, STEPS, *OF_STEP, *OF_REGION, *STEP_TIMING, *OF_RECORDING, NOTE, *OF_PERSON])
PER_FOOT = [*OF_FOOT, STEPS, *_TIMING, *OF_RECORDING]


def dictionary(variables: list[Variable]) -> Table:
    return Table(
        ["Column", "Type", "Unit", "Meaning"], [[one.name, one.type, one.unit, one.meaning] for one in variables]
    )
