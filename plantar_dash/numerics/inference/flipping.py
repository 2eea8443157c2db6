"""The largest HC3 t over many places, for many flips of the residuals' signs at once."""

import numpy as np

from plantar_dash.model.arrays import Floats

_CELLS_AT_ONCE = 2**16  # Flips by places: few enough to stay in the processor's cache.
_FLIPS_AT_ONCE = 256


class RobustT:
    """The HC3 t of a model's last column. Its numerator is linear in the response, and its variance quadratic."""

    def __init__(self, matrix: Floats) -> None:
        basis = np.linalg.qr(matrix).Q
        self.residual_maker = np.eye(len(matrix)) - basis @ basis.T
        self.contrast = np.linalg.pinv(matrix)[-1]
        self.weights = (self.contrast / np.diag(self.residual_maker)) ** 2
        self.null_basis = basis[:, :-1]

    def errors(self, response: Floats) -> Floats:
        """The response is people by places."""
        return np.sqrt(self.weights @ (self.residual_maker @ response) ** 2)

    def _variance_lost_by_fitting(self) -> tuple[Floats, Floats]:
        """Scales and directions such that the variance is weights @ y**2 - scales @ (directions @ y)**2.

        No flip changes the first term, and the second has at most two directions for each column of the model. So a
        flip costs a few matrix products, and nothing is refitted.
        """
        lost = np.diag(self.weights) - (self.residual_maker * self.weights) @ self.residual_maker
        scales, directions = np.linalg.eigh(lost)
        real = np.abs(scales) > 1e-12 * np.abs(scales).max()
        return scales[real], directions.T[real]

    def largest_when_flipped(self, response: Floats, signs: Floats) -> Floats:
        """The largest |t| for each row of `signs`, which flip the residuals of the model without its last column."""
        residuals = response - self.null_basis @ (self.null_basis.T @ response)
        # Scaling a place changes no t, and makes the first term of every variance 1.
        residuals = residuals / np.sqrt(self.weights @ residuals**2)
        scales, directions = self._variance_lost_by_fitting()
        width = _CELLS_AT_ONCE // _FLIPS_AT_ONCE
        blocks = [residuals[:, start : start + width].copy() for start in range(0, residuals.shape[1], width)]
        largest_squares = np.zeros(len(signs))
        for start in range(0, len(signs), _FLIPS_AT_ONCE):
            flips = slice(start, start + _FLIPS_AT_ONCE)
            flipped_contrast = signs[flips] * self.contrast
            flipped_directions = signs[flips] * directions[:, np.newaxis]
            for block in blocks:
                variances = 1 - np.tensordot(scales, np.square(flipped_directions @ block), axes=1)
                squares = np.square(flipped_contrast @ block) / variances.clip(min=1e-14)
                largest_squares[flips] = np.maximum(largest_squares[flips], squares.max(axis=1))
        return np.sqrt(largest_squares)
