"""Exact plans of questions and layouts of units, each checked and with a proven bound.

>>> import bitplan
>>> bitplan.ask({"bird": ["wren", "jay"], "blue": [False, True]})
<Plan: optimal, value 1, bound 1>
>>> bitplan.place([[1, 1, 0, 1, 1]], spacing=2)
<Layout: optimal, value 2, bound 2>
"""

from bitplan._ask import Plan, ask
from bitplan._native import VERSION as __version__
from bitplan._native import InfeasibleError
from bitplan._place import Layout, place

__all__ = ["InfeasibleError", "Layout", "Plan", "__version__", "ask", "place"]
