"""Plantar Dash: foot profiles from plantar pressure recordings.

`read` files or `open_study`, and pass what you get to an analysis, such as `measures`, `offloading` or `profiles`.
Tables are pandas DataFrames and figures are Plotly Figures. docs/python.md is the tutorial.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

# Every command imports this package, so each name is loaded only when it is first used.
_NAMES_BY_MODULE = {
    "analyses.differences.api": ("DifferencesResult", "differences"),
    "analyses.findings.api": ("findings",),
    "analyses.gait.api": ("GaitResult", "gait"),
    "analyses.measures.api": ("measures",),
    "analyses.offloading.api": ("OffloadingResult", "offloading"),
    "analyses.profiles.api": ("ProfilesResult", "profiles"),
    "analyses.sensors.api": ("SensorsResult", "sensors"),
    "analyses.sway.api": ("SwayMeasuresResult", "SwayResult", "sway", "sway_measures"),
    "analyses.thermal.api": ("ThermalResult", "insole_temperatures", "thermal"),
    "api.checks": ("InvalidParameter",),
    "api.dataset": ("Dataset",),
    "api.reading": ("UnreadFilesWarning", "open_study", "read"),
    "model.errors": ("Refused",),
}

__all__ = [
    "Dataset",
    "DifferencesResult",
    "GaitResult",
    "InvalidParameter",
    "OffloadingResult",
    "ProfilesResult",
    "Refused",
    "SensorsResult",
    "SwayMeasuresResult",
    "SwayResult",
    "ThermalResult",
    "UnreadFilesWarning",
    "differences",
    "findings",
    "gait",
    "insole_temperatures",
    "measures",
    "offloading",
    "open_study",
    "profiles",
    "read",
    "sensors",
    "sway",
    "sway_measures",
    "thermal",
]

if TYPE_CHECKING:
    from plantar_dash.analyses.differences.api import DifferencesResult, differences
    from plantar_dash.analyses.findings.api import findings
    from plantar_dash.analyses.gait.api import GaitResult, gait
    from plantar_dash.analyses.measures.api import measures
    from plantar_dash.analyses.offloading.api import OffloadingResult, offloading
    from plantar_dash.analyses.profiles.api import ProfilesResult, profiles
    from plantar_dash.analyses.sensors.api import SensorsResult, sensors
    from plantar_dash.analyses.sway.api import SwayMeasuresResult, SwayResult, sway, sway_measures
    from plantar_dash.analyses.thermal.api import ThermalResult, insole_temperatures, thermal
    from plantar_dash.api.checks import InvalidParameter
    from plantar_dash.api.dataset import Dataset
    from plantar_dash.api.reading import UnreadFilesWarning, open_study, read
    from plantar_dash.model.errors import Refused
else:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
