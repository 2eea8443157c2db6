"""The largest HC3 t over many places, for many rearrangements of the residuals at once and without refitting."""

from collections.abc import Iterator

import numpy as np

from plantar_dash.model.arrays import Floats, Ints

# Few enough for their products to stay in the processor's cache.
_DRAWS_AT_ONCE = 128
_PLACES_AT_ONCE = 256
_LEAST_VARIANCE = 1e-14


def _pieces(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))


class RobustT:
    """The HC3 t of a model's last column, for a response of people by places.

    Of a response y, the estimate is `contrast @ y` and its variance `weights @ y**2 - scales @ (directions @ y)**2`,
    with at most two directions for each column of the model. To flip or shuffle y, it is enough to flip or shuffle
    these few vectors, so that each draw costs a few matrix products.
    """

    def __init__(self, matrix: Floats) -> None:
        basis = np.linalg.qr(matrix).Q
        self._null_basis = basis[:, :-1]
        self._residual_maker = np.eye(len(matrix)) - basis @ basis.T
        self.contrast = np.linalg.pinv(matrix)[-1]
        self._weights = (self.contrast / np.diag(self._residual_maker)) ** 2

        lost_by_fitting = np.diag(self._weights) - (self._residual_maker * self._weights) @ self._residual_maker
        scales, directions = np.linalg.eigh(lost_by_fitting)
        real = np.abs(scales) > 1e-12 * np.abs(scales).max()
        self._scales = scales[real]
        self._vectors = np.vstack([self.contrast, directions.T[real]])

    def errors(self, response: Floats) -> Floats:
        return np.sqrt(self._weights @ (self._residual_maker @ response) ** 2)

    def skews(self, response: Floats) -> Floats:
        """Of each place's estimate, from each person's part in its error."""
        parts = (self.contrast / np.diag(self._residual_maker))[:, np.newaxis] * (self._residual_maker @ response)
        return np.asarray((parts**3).sum(axis=0) / (parts**2).sum(axis=0) ** 1.5)

    def _null_residuals(self, response: Floats) -> list[Floats]:
        """Of the model without its last column, in blocks of places, and scaled so that `weights @ y**2` is 1."""
        residuals = response - self._null_basis @ (self._null_basis.T @ response)
        residuals /= np.sqrt(self._weights @ residuals**2)
        return [residuals[:, places].copy() for places in _pieces(residuals.shape[1], _PLACES_AT_ONCE)]

    def _largest(self, vectors: Floats, residuals: Floats, weighted_squares: Floats | float) -> Floats:
        products = vectors.reshape(-1, len(residuals)) @ residuals
        squares = np.square(products, out=products).reshape(*vectors.shape[:2], -1)
        variances = weighted_squares - np.tensordot(self._scales, squares[1:], axes=1)
        return np.sqrt((squares[0] / np.maximum(variances, _LEAST_VARIANCE)).max(axis=1))

    def largest_when_flipped(self, response: Floats, signs: Floats) -> Floats:
        """The largest |t| for each row of `signs`, which multiplies each person's residuals."""
        blocks = self._null_residuals(response)
        largest = np.empty(len(signs))
        for draws in _pieces(len(signs), _DRAWS_AT_ONCE):
            vectors = self._vectors[:, np.newaxis] * signs[draws]
            largest[draws] = np.max([self._largest(vectors, block, 1) for block in blocks], axis=0)
        return largest

    def largest_when_shuffled(self, response: Floats, orders: Ints) -> Floats:
        """The largest |t| for each row of `orders`, which says to whom each person's residuals are given."""
        blocks = [(block, block**2) for block in self._null_residuals(response)]
        largest = np.empty(len(orders))
        for draws in _pieces(len(orders), _DRAWS_AT_ONCE):
            vectors = self._vectors.take(orders[draws], axis=1)
            weights = self._weights[orders[draws]]
            by_block = [self._largest(vectors, block, weights @ squares) for block, squares in blocks]
            largest[draws] = np.max(by_block, axis=0)
        return largest
