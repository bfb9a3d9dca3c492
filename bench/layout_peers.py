"""CP-SAT and CHILS on one thread, in their best settings. Building their models is not timed.

Their results take minutes, so each is kept among the inputs until that folder is deleted.
"""

import json
import os
from collections.abc import Callable
from typing import Any

import networkx
from ortools.sat.python import cp_model

from bench.grids import Map
from bench.harness import input_path

CP_SAT_MODES: list[dict[str, Any]] = [
    {"optimize_with_core": True, "linearization_level": 0},
    {"linearization_level": 2, "add_lp_constraints_lazily": False, "root_lp_iterations": 100_000},
]
CHILS_SOLUTIONS = 16


def kept(key: str, compute: Callable[[], Any]) -> Any:
    path = input_path("layout-peers.json")
    results = json.loads(path.read_text()) if path.exists() else {}
    if key not in results:
        results[key] = compute()
        path.write_text(json.dumps(results, indent=1))
    return results[key]


def prove(grid: Map, limit: float, units: int | None = None) -> tuple[int | None, float]:
    """The optimum, if either mode proves it within the limit, and the seconds of the quicker one."""
    model = cp_model.CpModel()
    weights = grid.weights()
    taken = [model.new_bool_var("") for _ in weights]
    for clique in networkx.find_cliques(networkx.Graph(grid.conflicts())):
        model.add_at_most_one(taken[site] for site in clique)
    if units is not None:
        model.add(cp_model.LinearExpr.sum(taken) <= units)
    model.maximize(cp_model.LinearExpr.weighted_sum(taken, weights))
    optimum, seconds = None, limit
    for mode in CP_SAT_MODES:
        solver = cp_model.CpSolver()
        for name, value in {"num_workers": 1, "max_time_in_seconds": seconds, **mode}.items():
            setattr(solver.parameters, name, value)
        if solver.solve(model) == cp_model.OPTIMAL:
            optimum, seconds = round(solver.objective_value), min(seconds, solver.wall_time)
    return optimum, seconds


def cp_sat(grid: Map, limit: float) -> tuple[int | None, float]:
    """What `prove` gave when it was first asked."""
    optimum, seconds = kept(f"CP-SAT {limit} {grid!r}", lambda: prove(grid, limit))
    return optimum, seconds


def chils(grid: Map, seconds: float) -> int:
    """The better value of the local search and the full method, each given these seconds."""
    os.environ["OMP_NUM_THREADS"] = "1"
    from chils import CHILS

    def search(full: bool) -> int:
        solver = CHILS()
        for weight in grid.weights():
            solver.add_vertex(weight)
        for pair in grid.conflicts():
            solver.add_edge(*pair)
        if full:
            solver.run_full(seconds, CHILS_SOLUTIONS, grid.seed)
        else:
            solver.run_local_search_only(seconds, grid.seed)
        return int(solver.get_solution_weight())

    return int(kept(f"CHILS {seconds} {grid!r}", lambda: max(search(False), search(True))))
