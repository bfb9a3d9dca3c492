"""Windows on a raster, and which of them are near each other.

A window is `(top, bottom, left, right)` in cells, the ends excluded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count, pairwise

import numpy as np
from numpy.typing import NDArray

Window = tuple[int, int, int, int]

# A seam is solved again this many reaches deep on either side, and at least so many cells:
# deep enough for units to shift, and narrow enough to be solved well in little time.
SEAM_REACHES = 3
SEAM_CELLS = 8


@dataclass(frozen=True)
class Tiling:
    """The chunks of a raster, and how far a unit's conflicts reach in rows and in columns."""

    chunks: Sequence[Sequence[int]]
    reach: Sequence[int]
    may_wrap: bool

    def tiles(self) -> list[Window]:
        rows, cols = self._cuts()
        return [(*down, *across) for down in pairwise(rows) for across in pairwise(cols)]

    def seams(self) -> list[Window]:
        """A band along each border of two tiles. Bands overlap at their ends, so corners lie inside them."""
        rows, cols = self._cuts()
        tall, wide = (max(SEAM_REACHES * reach, SEAM_CELLS) for reach in self.reach)
        upright = [(*down, col, col) for col in cols[1:-1] for down in pairwise(rows)]
        level = [(row, row, *across) for row in rows[1:-1] for across in pairwise(cols)]
        return [
            (
                max(top - tall, 0),
                min(bottom + tall, rows[-1]),
                max(left - wide, 0),
                min(right + wide, cols[-1]),
            )
            for top, bottom, left, right in upright + level
        ]

    def near(self, window: Window, others: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which of the other windows could hold a unit in conflict with one in this window."""
        top, bottom, left, right = window
        tall, wide = self.reach
        width = sum(self.chunks[1])
        across = np.zeros(len(others), bool)
        for turn in (-width, 0, width) if self.may_wrap else (0,):
            across |= (others[:, 2] + turn < right + wide) & (others[:, 3] + turn > left - wide)
        return across & (others[:, 0] < bottom + tall) & (others[:, 1] > top - tall)

    def rounds(self, windows: list[Window]) -> list[list[Window]]:
        """The windows in groups of which no two are near, so that a group can be solved at once."""
        rounds: list[list[Window]] = []
        every, round_of = np.array(windows).reshape(-1, 4), np.zeros(len(windows), int)
        for at, window in enumerate(windows):
            taken = set(round_of[:at][self.near(window, every[:at])].tolist())
            round_of[at] = next(number for number in count() if number not in taken)
            if round_of[at] == len(rounds):
                rounds.append([])
            rounds[round_of[at]].append(window)
        return rounds

    def _cuts(self) -> list[list[int]]:
        return [sorted(set(accumulate(sizes, initial=0))) for sizes in self.chunks]


def inside(window: Window, units: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which units, each a row that starts with its row and its column, stand in a window."""
    top, bottom, left, right = window
    return (top <= units[:, 0]) & (units[:, 0] < bottom) & (left <= units[:, 1]) & (units[:, 1] < right)
