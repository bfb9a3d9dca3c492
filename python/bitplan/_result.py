"""What plans and layouts share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from bitplan import _native
from bitplan._data import Path

Progress = Callable[[float, float, float], object]
"""Is called with the value, the bound and the gap, at most 20 times a second."""

Native = TypeVar("Native", _native.Plan, _native.Layout)


class Result(Generic[Native]):
    """A checked result. It prints as the command's summary, shows as a picture in Jupyter, and pickles."""

    status: str
    """`"optimal"` when the value meets the bound, and else `"feasible"`."""
    value: float
    """What the plan costs, or what the layout is worth."""
    bound: float
    """It is proved that no plan costs less, or that no layout is worth more."""
    gap: float
    """The distance between the two, as a share of the larger."""

    def __init__(self, native: Native) -> None:
        self._native: Native = native
        self.status, self.value, self.bound, self.gap = native.outcome()

    def save(self, path: Path) -> None:
        """Writes a file of the kind that its extension names, whole or not at all."""
        self._native.save(path)

    def render(self, extension: str) -> bytes:
        """The content of such a file, for an extension such as `"json"`. All but PNG are UTF-8."""
        return self._native.render(extension.removeprefix("."))

    def __str__(self) -> str:
        return str(self._native)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.status}, value {self.value:.10g}, bound {self.bound:.10g}>"

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()
