"""Solve, audit, score, rate and generate Sudoku puzzles by the million.

Puzzles may be one string, a list of strings, an integer NumPy array shaped (n, 81) or (n, 9, 9),
or a pandas, Polars or Arrow column. Results come back in the same kind of container.
"""

from . import _native
from ._datasets import check, dedupe, read, select, write
from ._making import augment, canonical, generate, minimize
from ._rating import explain, rate
from ._scoring import Score, score
from ._solving import Result, list_solutions, solve

__all__ = [
    "Result",
    "Score",
    "augment",
    "canonical",
    "check",
    "dedupe",
    "explain",
    "generate",
    "list_solutions",
    "minimize",
    "rate",
    "read",
    "score",
    "select",
    "solve",
    "write",
]
__version__ = _native.VERSION
