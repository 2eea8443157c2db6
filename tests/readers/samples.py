"""The real exports, and the facts that come with them, in each file's own unit."""

import zipfile

KPA_PER_NEWTON_CELL = 10 / 0.387096
_ROLL_OFF = "plate/pawlabeling/{} - Entire Plate Roll Off.zip".format

# Path: format, unit, factor to that unit, and per foot its side, samples, channels, maximum and total.
INSOLES = {
    "insole/pedar/pedar_example.asc": (
        "pedar",
        "kPa",
        1,
        [("left", 1505, 99, 150, 2977905), ("right", 1505, 99, 247.5, 3968237.5)],
    ),
    "insole/moticon/230927_102114.txt": (
        "moticon",
        "kPa",
        10,
        [("left", 1687, 16, 24.25, 53116.75), ("right", 1737, 16, 32.25, 61299.25)],
    ),
    "insole/moticon/230927_102231.txt": (
        "moticon",
        "kPa",
        10,
        [("left", 939, 16, 29.25, 28510.75), ("right", 1005, 16, 38.25, 35555.5)],
    ),
    "insole/fscan/SubjP01L.asf": ("tekscan", "kPa", 1, [("left", 205, 955, 760, 3154674)]),
    "insole/fscan/SubjP01R.asf": ("tekscan", "kPa", 1, [("right", 205, 955, 447, 2202608)]),
    "insole/xsensor/xsensor_data.csv": (
        "xsensor",
        "kPa",
        0.133322,
        [("left", 101, 341, 2957.46, 1471026.75), ("right", 101, 341, 929.46, 1440097.27)],
    ),
    "insole/stappone/stappone_example.csv": ("stappone", None, 1, [(None, 4575, 12, 756, 19830274)]),
}
FIRST_SENSOR_TOTALS = {
    "insole/pedar/pedar_example.asc": [38807.5, 14977.5],
    "insole/moticon/230927_102114.txt": [5603.75, 4522.5],
    "insole/moticon/230927_102231.txt": [3049.25, 3613],
    "insole/stappone/stappone_example.csv": [1357956],
}
FIRST_FRAME_TOTALS = {
    "insole/fscan/SubjP01L.asf": [32767],
    "insole/fscan/SubjP01R.asf": [908],
    "insole/xsensor/xsensor_data.csv": [41661.98, 5562.98],
}

# Rows, seconds, and per foot its side, the heel's sum with -1 for each lost sample, and the total's sum.
LOADSOL = {
    "insole/loadsol/test_poids.txt": (1094, 5.465, [("left", 103146.57, 300002.78), ("right", 114873.14, 241430.86)]),
    "insole/loadsol/poids_par_zone.txt": (7310, 36.545, [("left", 51402.28, 133426.52), ("right", -194, 27.5)]),
    "insole/loadsol/roll_test.txt": (7903, 39.51, [("right", 10135.11, 61779.48)]),
    "insole/loadsol/test_pointe_1_05_02.txt": (
        6836,
        34.175,
        [("left", 339035.03, 1824201.51), ("right", 274837.27, 2004461.84)],
    ),
}

# Factor, shape, maximum and where, mean of non-zero, cells loaded, largest frame sum and where, and its centre.
_N = KPA_PER_NEWTON_CELL
MATRICES = {
    "plate/pressure/footscan_test.xls": (_N, [329, 38, 20], 22.6, [304, 32, 4], 3.312, 387, 735.3, 70, (6.58, 9.92)),
    "plate/pressure/emed_test.lst": (1, [106, 54, 22], 370, [84, 14, 13], 93.452, 506, 32745, 61, (30.676, 9.766)),
    "plate/pressure/fscan_testL.asf": (1, [205, 60, 21], 760, [101, 54, 10], 99.073, 471, 35819, 8, (25.95, 7.492)),
    "plate/pressure/iscan_test.csv": (1, [309, 28, 28], 100, [69, 18, 20], 21.81, 55, 838, 65, (17.94, 18.925)),
    _ROLL_OFF("barefoot_1 - 11-3-2005"): (
        _N,
        [249, 256, 63],
        32.8,
        [62, 23, 24],
        3.631,
        1001,
        1330.4,
        61,
        (45.266, 27.766),
    ),
    _ROLL_OFF("barefoot_3 - 24-3-2005"): (
        _N,
        [249, 256, 63],
        27.8,
        [98, 154, 59],
        3.231,
        1332,
        1108.4,
        143,
        (129.434, 47.34),
    ),
    _ROLL_OFF("barefoot_4 - 11-3-2005"): (
        _N,
        [249, 256, 63],
        33,
        [132, 189, 43],
        3.721,
        1036,
        1330.6,
        63,
        (52.177, 42.21),
    ),
    _ROLL_OFF("_11=6=13 NA1 - 11-06-2013"): (
        _N,
        [249, 256, 63],
        34.4,
        [54, 181, 32],
        4.405,
        525,
        430,
        141,
        (108.342, 25.198),
    ),
    "plate/pawlabeling/cat - Entire Plate Roll Off.xls.zip": (
        _N,
        [499, 128, 63],
        7.4,
        [202, 85, 56],
        0.978,
        223,
        88.7,
        214,
        (71.408, 51.72),
    ),
}
NOT_HUMAN = [path for path in MATRICES if any(word in path for word in ("iscan", "NA1", "cat -"))]
ALL = [*INSOLES, *LOADSOL, *MATRICES]


def content(path):
    if path.suffix != ".zip":
        return path.read_bytes()
    with zipfile.ZipFile(path) as packed:
        return packed.read(packed.namelist()[0])
