"""Compare two stereo sounds by their loudness over time, which survives a codec and a delay."""

import numpy as np

STEP_S = 0.05
SMOOTHED_STEPS = 8
LONGEST_SHIFT_S = 6


def envelope(samples, rate):
    """Shape (steps, 2)."""
    step = round(rate * STEP_S)
    blocks = samples[: len(samples) // step * step].reshape(-1, step, 2)
    loudness = np.sqrt((blocks**2).mean(axis=1))
    window = np.ones(SMOOTHED_STEPS) / SMOOTHED_STEPS
    return np.stack([np.convolve(side, window, "same") for side in loudness.T], axis=1)


def likeness(heard, recorded):
    """The correlation of the side that matches worse, at the one shift that suits both best."""
    reach = round(LONGEST_SHIFT_S / STEP_S)
    padded = np.pad(heard, ((reach, reach + len(recorded)), (0, 0)))
    shifted = (padded[first : first + len(recorded)] for first in range(2 * reach))
    return max(min(map(_correlation, window.T, recorded.T)) for window in shifted)


def _correlation(first, second):
    return float(np.corrcoef(first, second)[0, 1]) if first.std() and second.std() else 0.0
