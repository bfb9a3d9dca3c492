"""`ask` and the plan that it returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from bitplan import _data, _native
from bitplan._flags import flags, items
from bitplan._result import Progress, Result


class Plan(Result[_native.Plan]):
    """What to ask first, and what after each answer."""

    worst: float
    """The cost of the dearest path."""
    average: float
    """The mean cost of a path, over the weighted rows."""

    def __init__(self, native: _native.Plan) -> None:
        super().__init__(native)
        self.worst, self.average = native.score()

    @classmethod
    def load(cls, path: _data.Path) -> Plan:
        """Reads a plan that was saved as `.json`, by this release or an earlier one."""
        return cls(_native.Plan.load(path))

    @classmethod
    def from_json(cls, text: str | bytes) -> Plan:
        """Reads what `render("json")` gives."""
        return cls(_native.Plan(text.encode() if isinstance(text, str) else text))

    @property
    def questions(self) -> list[str]:
        """The questions that `identify` takes answers to."""
        return self._native.questions()

    @property
    def indistinguishable(self) -> list[list[str]]:
        """The groups of objects that the table cannot tell apart."""
        return self._native.indistinguishable()

    def identify(self, answers: Mapping[str, Any] | Sequence[Any]) -> list[str]:
        """The objects that fit the answers: one, if the answers are enough to tell it from all others.

        Args:
            answers: Cells by question, such as a dict or a row of a pandas frame; or a cell for each of
                `questions`. Where the plan puts a question that has no answer here, or NaN or None, every
                lead is followed. A name that is no question is an error.
        """
        pairs = answers.items() if hasattr(answers, "items") else zip(self.questions, answers, strict=True)
        texts = (
            (str(question), "|".join(_data.text(one) or "?" for one in items(cell)))
            for question, cell in pairs
        )
        return self._native.identify(list(texts))


def ask(
    table: Any,
    *,
    objective: Literal["worst", "average"] | None = None,
    weight: str | None = None,
    costs: _data.Path | Mapping[str, float] | None = None,
    equal_costs: bool = False,
    binary: bool = False,
    max_questions: int | None = None,
    first: str | None = None,
    inapplicable: Literal["answer", "skip"] | None = None,
    check: _data.Path | None = None,
    sheet: str | None = None,
    transpose: bool = False,
    name: str | None = None,
    ignore: str | Sequence[str] | None = None,
    omit: str | Sequence[str] | None = None,
    numeric: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    verbatim: bool = False,
    blank: Literal["no", "unknown"] | None = None,
    tolerance: float | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Plan:
    """Finds the plan that identifies any object of a table in the fewest or cheapest questions.

    The keywords are the flags of `bitplan ask`, and None stands for a flag's default.

    Args:
        table: A path; a pandas or Polars frame or a dict of columns, with the names first or in the
            index; or a 2-D array, whose rows are named `0`, `1`, ... and whose columns `q0`, `q1`, ...
            NaN and None are unknown.
        objective: Minimise the dearest path (the default), or the mean over the rows.
        weight: The column that says how often each row occurs.
        costs: What the questions cost: a file, or a dict. The others cost 1.
        equal_costs: Do not take costs from DELTA's reliabilities.
        binary: Give every step exactly two leads.
        max_questions: The most questions on any path.
        first: The question to open with.
        inapplicable: Take "does not apply" for an answer (the default), or skip such a question.
        check: Audit and score this saved plan instead of solving.
        sheet: The sheet of a workbook.
        transpose: The objects are in columns.
        name: The column that names each row's object or class.
        ignore, omit: Columns, and objects, to leave out.
        numeric, categorical: Columns to read as measurements, and as answers.
        verbatim: Make every distinct text an answer of its own.
        blank: What a blank, NaN or None means in a column of ticks.
        tolerance: Widen every measurement by this many per cent.
        time_limit: Seconds, 30 by default; 0 for no limit.
        memory_limit: Bytes, or a size such as `"2G"`.
        threads: All cores by default.
        seed: Of the solver's random choices.
        progress: Is called with the value, the bound and the gap as they improve.

    Raises:
        ValueError, OSError: The input or an option is at fault.
        InfeasibleError: No plan can meet the options, or the checked one has a fault.
        TimeoutError: The budget ended before any plan was found.
    """
    return _solve(**locals())


def _solve(table: Any, costs: Any, progress: Progress | None, **keywords: Any) -> Plan:
    if not _data.is_path(table):
        columns = _data.columns_of(table)
        table = _data.frame(_columns_of_array(table, keywords["name"]) if columns is None else columns)
    listed = None
    if hasattr(costs, "items"):
        prices = dict(costs.items())
        listed = (
            _data.frame([("question", list(prices)), ("cost", list(prices.values()))]) if prices else None
        )
    else:
        keywords["costs"] = costs
    return Plan(_native.ask(table, flags(keywords), listed, progress))


def _columns_of_array(array: Any, name: str | None) -> list[tuple[str, Any]]:
    import numpy as np

    cells = np.asanyarray(array, object if isinstance(array, list | tuple) else None)
    if cells.ndim != 2:
        raise TypeError("the table must be a path, a frame, a dict of columns or a 2-D array")
    columns = [(f"q{at}", column) for at, column in enumerate(cells.T)]
    return columns if name else [("row", np.arange(len(cells))), *columns]
