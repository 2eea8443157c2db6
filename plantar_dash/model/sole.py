"""The outline of a bare sole: the mean of 60 control feet in the Plantar Thermogram Database."""

import numpy as np

# The medial and the lateral edge in twenty slices from toes to heel, in standard deviations of the sole's width.
SOLE_EDGES = np.array(
    [
        [
            *(-1.40, -1.60, -1.69, -1.77, -1.87, -1.93, -1.94, -1.91, -1.81, -1.68),
            *(-1.56, -1.51, -1.54, -1.56, -1.58, -1.58, -1.58, -1.56, -1.48, -1.27),
        ],
        [
            *(0.40, 1.06, 1.43, 1.77, 1.98, 2.06, 2.10, 2.11, 2.10, 2.05),
            *(1.98, 1.89, 1.79, 1.67, 1.56, 1.45, 1.35, 1.23, 1.06, 0.79),
        ],
    ]
)
