"""Cleveland's robust locally weighted line."""

from dataclasses import dataclass

import numpy as np

from mlr_desktop.stats.arrays import Checkpoint, Floats, carry_on, quietly

MAX_EXACT_ROWS = 2000

_ANCHORS = 200
_BLOCK_POINTS = 32


@dataclass(frozen=True)
class Lowess:
    """The curve at ascending, distinct x."""

    x: Floats
    y: Floats
    approximate: bool


@quietly
def lowess(
    x: Floats,
    y: Floats,
    *,
    span: float = 2 / 3,
    iterations: int = 3,
    max_points: int = MAX_EXACT_ROWS,
    checkpoint: Checkpoint = carry_on,
) -> Lowess:
    """Smooth finite values. Above 2,000 rows, runs of neighbouring rows act as one point at their mean."""
    n = len(x)
    if n == 0:
        return Lowess(x, y, approximate=False)
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    approximate = n > MAX_EXACT_ROWS
    runs = min(n, MAX_EXACT_ROWS)
    starts = np.arange(runs) * n // runs
    anchors = np.unique(_thin(x, _ANCHORS) if approximate else x)
    # Taken from a row of the run, so that a run of ties keeps its x exactly.
    offsets = x - np.repeat(x[starts], np.diff(starts, append=n))
    neighbours = min(runs, max(2, int(span * runs + 1e-7)))
    robustness = np.ones(n)
    curve = y[np.searchsorted(x, anchors)]
    for _ in range(iterations + 1):
        weights = np.add.reduceat(robustness, starts)
        divisors = np.where(weights > 0, weights, 1.0)
        run_x = x[starts] + np.add.reduceat(robustness * offsets, starts) / divisors
        run_y = np.add.reduceat(robustness * y, starts) / divisors
        for start in range(0, len(anchors), _BLOCK_POINTS):
            checkpoint()
            points = slice(start, start + _BLOCK_POINTS)
            values = _local_lines(run_x, run_y, weights, anchors[points], neighbours)
            curve[points] = np.where(np.isnan(values), y[np.searchsorted(x, anchors[points])], values)
        misses = np.abs(y - np.interp(x, anchors, curve))
        cutoff = 6 * np.median(misses)
        if cutoff <= 1e-7 * misses.mean():
            break
        robustness = _kernel(misses, cutoff, 2)
    return Lowess(_thin(anchors, max_points), _thin(curve, max_points), approximate)


def _thin(values: Floats, count: int) -> Floats:
    return values[np.linspace(0, len(values) - 1, min(count, len(values))).round().astype(int)]


def _kernel(distances: Floats, reach: Floats, power: int) -> Floats:
    """Bisquare or tricube, with Cleveland's cut-offs at both ends."""
    weights = np.where(
        distances <= 0.999 * reach, (1 - np.minimum(distances / reach, 1) ** power) ** power, 0
    )
    return np.where(distances <= 0.001 * reach, 1.0, weights)


def _local_lines(x: Floats, y: Floats, weights: Floats, points: Floats, neighbours: int) -> Floats:
    """The height of each point's own line, or NaN where no neighbour has any weight."""
    offsets = (x - points[:, None]) / (np.ptp(x) or 1.0)
    distances = np.abs(offsets)
    reach = np.partition(distances, neighbours - 1, axis=1)[:, neighbours - 1, None]
    local = _kernel(distances, reach, 3) * weights
    local /= local.sum(axis=1, keepdims=True)
    centres = (local * offsets).sum(axis=1)
    offsets -= centres[:, None]
    variances = (local * np.square(offsets)).sum(axis=1)
    # Neighbours within a thousandth of the range of x give no slope worth trusting.
    slopes = np.where(variances > 1e-6, (local * offsets) @ y / variances, 0.0)
    return local @ y - slopes * centres
