"""Known puzzles, a plain solver to check against, and every kind of container."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

ROOT = Path(__file__).parents[3]

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
CLASHING = "11" + "." * 79
# Without its 1s and 2s, the solution can be completed in more than one way.
SEVERAL = SOLUTION.replace("1", ".").replace("2", ".")
SWAPPED = SOLUTION.translate(str.maketrans("12", "21"))

PEERS = [
    [
        other
        for other in range(81)
        if other // 9 == cell // 9
        or other % 9 == cell % 9
        or (other // 27, other % 9 // 3) == (cell // 27, cell % 9 // 3)
    ]
    for cell in range(81)
]


def solutions_of(puzzle):
    """Every completion of a puzzle whose givens do not clash."""
    options = [
        (set("123456789") - {puzzle[peer] for peer in PEERS[cell]}, cell)
        for cell in range(81)
        if puzzle[cell] == "."
    ]
    if not options:
        yield puzzle
        return
    digits, cell = min(options, key=lambda option: len(option[0]))
    for digit in sorted(digits):
        yield from solutions_of(puzzle[:cell] + digit + puzzle[cell + 1 :])


def stored(name, count):
    """The first puzzles of one of the project's datasets, and their solutions."""
    lines = (ROOT / "datasets" / f"{name}.csv").read_text().splitlines()[1 : count + 1]
    return [line[:81] for line in lines], [line[82:] for line in lines]


def transposed(grid):
    return "".join(grid[column::9] for column in range(9))


def digits(*grids):
    return np.array([[int(cell) for cell in grid.replace(".", "0")] for grid in grids])


def as_list(column):
    values = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    return [None if pd.isna(value) else value for value in values]


CONTAINERS = {
    "list": list,
    "object array": lambda rows: np.array(rows, object),
    "pandas": pd.Series,
    "pandas object": lambda rows: pd.Series(rows, dtype=object),
    "pandas python strings": lambda rows: pd.Series(rows, dtype="string[python]"),
    "pandas arrow": lambda rows: pd.Series(rows, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda rows: pd.Series(rows, dtype="category"),
    "pandas index": pd.Index,
    "pandas values": lambda rows: pd.Series(rows, dtype="str").values,
    "polars": pl.Series,
    "polars category": lambda rows: pl.Series(rows, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow large": lambda rows: pa.array(rows, pa.large_string()),
    "arrow view": lambda rows: pa.array(rows, pa.string_view()),
    "arrow slice": lambda rows: pa.array(["x", None, *rows])[2:],
    "arrow dictionary": lambda rows: pa.array(rows, pa.string()).dictionary_encode(),
    "arrow chunks": lambda rows: pa.chunked_array([rows[:2], [], rows[2:]], pa.string()),
}

TABLES = {"dict": dict, "pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}
