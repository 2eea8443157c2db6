"""A small standing body, and the ways in which files write it."""

import numpy as np

TIME_S = np.arange(100) / 50
NAMES = [side + joint for joint in ("SHO", "HIP", "KNE", "ANK", "MT5") for side in "LR"]
_RIGHT_MM = [(100, 0, 1400), (100, 0, 900), (100, 0, 500), (100, 0, 100), (120, 130, 20)]


def body_mm():
    """X to the right, Y forward and Z up. It is 130 cm from shoulder to ankle, and slides as a whole."""
    places = np.array([(300 + side * x, 200 + y, z) for x, y, z in _RIGHT_MM for side in (-1, 1)])
    return places + np.column_stack([2 * np.sin(np.pi * TIME_S), 5 * np.cos(np.pi * TIME_S), 0 * TIME_S])[:, None]


def _rows(*columns, separator=","):
    return "".join(separator.join(f"{v:.10g}" for v in row) + "\n" for row in np.column_stack(columns))


def marker_table(body=None, names=NAMES, heading="{}_{}"):
    header = ",".join(["time", *(heading.format(name, axis) for name in names for axis in "XYZ")])
    return f"{header}\n" + _rows(TIME_S, (body_mm() if body is None else body).reshape(len(TIME_S), -1))


def cop_table(header, stamps=TIME_S, size=1):
    return f"{header}\n" + _rows(stamps, size * (body_mm()[:, 0, :2] - 180))


def trc():
    return (
        "PathFileType\t4\t(X/Y/Z)\tC:\\Smith\\a.trc\nDataRate\tNumFrames\tNumMarkers\tUnits\n50\t100\t10\tmm\n"
        + "Frame#\tTime\t"
        + "\t\t\t".join(NAMES)
        + "\n\t\t"
        + "\t".join(f"{axis}{n}" for n in range(1, 11) for axis in "XYZ")
        + "\n\n"
        + _rows(TIME_S * 50 + 1, TIME_S, body_mm().reshape(100, -1), separator="\t")
    )


def vicon():
    names = ",,,".join(f"Smith:{name}" for name in NAMES)
    head = f"Trajectories\n50\n,,{names},,\nFrame,Sub Frame{',X,Y,Z' * 10}\n,{',mm' * 30}\n"
    return head + _rows(TIME_S * 50 + 1, 0 * TIME_S, body_mm().reshape(100, -1))
