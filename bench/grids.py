"""Seeded maps for the layout benchmarks, and their conflicts as the peers need them: listed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.harness import input_path

BLOB_CELLS = 6
"""The standard deviation of the blur that turns noise into blobs."""


@dataclass(frozen=True)
class Map:
    """A square map with a share of its cells free, under a rule such as `king` or a spacing such as `5`."""

    rule: str
    side: int
    free: float
    blobs: bool = False
    valued: bool = False
    seed: int = 1

    def __str__(self) -> str:
        rule = f"spacing {self.rule}" if self.is_spacing else self.rule
        ground = f"{self.free:.0%} free{' in blobs' * self.blobs}{', values' * self.valued}"
        return f"`{rule}`, {self.side} x {self.side}, {ground}"

    @property
    def is_spacing(self) -> bool:
        return self.rule[0].isdigit()

    @cached_property
    def worth(self) -> NDArray[np.int64]:
        """What each cell is worth: 0 where it is blocked."""
        random = np.random.default_rng([self.seed, self.side])
        noise = random.standard_normal((self.side, self.side))
        if self.blobs:
            fade = np.exp(-2 * (np.pi * BLOB_CELLS * np.fft.fftfreq(self.side)) ** 2)
            noise = np.fft.ifft2(np.fft.fft2(noise) * np.outer(fade, fade)).real
        values = random.integers(1, 100 if self.valued else 1, noise.shape, endpoint=True)
        return np.where(noise < np.quantile(noise, self.free), values, 0)

    def arguments(self) -> list[str | Path]:
        """Writes the map's files, and returns what `bitplan place` is to be given."""
        name = f"grid-{self.side}-{self.free}-{self.blobs}-{self.seed}"
        grid, values = input_path(f"{name}.txt"), input_path(f"{name}.csv")
        grid.write_text("\n".join(map("".join, np.where(self.worth > 0, "P", "H"))) + "\n")
        words: list[str | Path] = [grid, "--spacing" if self.is_spacing else "--rule", self.rule]
        if self.valued:
            np.savetxt(values, self.worth, fmt="%d", delimiter=",")
            words += ["--values", values]
        return words

    def weights(self) -> list[int]:
        """What each site is worth. Sites are the free cells, row by row."""
        return [int(worth) for worth in self.worth[self.worth > 0]]

    def conflicts(self) -> Iterator[tuple[int, int]]:
        """Each pair of sites in conflict, once."""
        rows, cols = np.nonzero(self.worth)
        offsets = self.offsets()
        margin = max(abs(step) for offset in offsets for step in offset)
        sites = np.full((self.side + 2 * margin,) * 2, -1)
        sites[rows + margin, cols + margin] = np.arange(len(rows))
        for down, right in offsets:
            others = sites[rows + margin + down, cols + margin + right]
            yield from zip(np.flatnonzero(others >= 0).tolist(), others[others >= 0].tolist(), strict=True)

    def offsets(self) -> list[tuple[int, int]]:
        """One of each opposite pair of the offsets that conflict."""
        kind, _, argument = self.rule.partition(":")
        if kind == "offsets":
            pairs = (pair.split(",") for pair in argument.split(";"))
            return [(int(down), int(right)) for down, right in pairs]
        axes = [float(axis) for axis in kind.split("x")] if self.is_spacing else []
        reach = int(max(axes, default=2 if kind == "knight" else int(argument or 1)))

        def conflict(down: int, right: int) -> bool:
            if axes:
                return (down / axes[0]) ** 2 + (right / axes[-1]) ** 2 < 1 - 1e-9
            return {"cross": down * right == 0, "king": True, "knight": abs(down * right) == 2}[kind]

        square = ((down, right) for down in range(reach + 1) for right in range(-reach, reach + 1))
        return [offset for offset in square if offset > (0, 0) and conflict(*offset)]
