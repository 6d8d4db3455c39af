"""Time the Python package on each kind of container, on one thread.

    python benches/python_api.py FILE

For the engine's own time on the same file: `sudoku-batch bench FILE -j 1`.
"""

import sys
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import sudoku_batch

PROSE = "I start with the fullest rows, and place the digits that have only one cell left. "


def seconds(work: Callable[[], object]) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=5)))


def time_containers(strings: list[str]) -> None:
    text = "".join(strings).replace(".", "0").encode()
    digits = np.frombuffer(text, np.uint8).reshape(-1, 81) - ord("0")
    containers = {
        "NumPy uint8": digits,
        "NumPy int64": digits.astype(np.int64),
        "NumPy uint8, Fortran order": np.asfortranarray(digits),
        "Arrow": pa.array(strings),
        "pandas": pd.Series(strings, dtype="string[pyarrow]"),
        "Polars": pl.Series(strings),
        "list": strings,
    }
    for name, puzzles in containers.items():
        solving = seconds(partial(sudoku_batch.solve, puzzles, threads=1))
        results = iter([sudoku_batch.solve(puzzles, threads=1) for _ in range(5)])
        naming = seconds(lambda: next(results).status)  # noqa: B023 (it is called at once)
        solving, naming = (1e9 * time / len(strings) for time in (solving, naming))
        print(f"{name:<28} {solving:8.1f} ns a puzzle, and {naming:5.1f} for .status")


def time_calls(name: str, function: Callable[..., object], *columns: list[object]) -> None:
    """Each call gets another puzzle, so that the processor cannot learn its branches."""
    took = seconds(lambda: [function(*arguments) for arguments in zip(*columns, strict=True)])
    print(f"{name:<28} {1e6 * took / len(columns[0]):8.2f} µs a call")


def main(path: str) -> None:
    strings = sudoku_batch.read(path)["puzzle"]
    time_containers(strings)
    some = strings[:2000]
    time_calls("solve, one string", sudoku_batch.solve, some)
    time_calls("solve, a list of one", sudoku_batch.solve, [[puzzle] for puzzle in some])
    solutions = sudoku_batch.solve(some).solutions
    time_calls("score, a bare grid", sudoku_batch.score, some, solutions)
    for name, template in [
        ("score, 2 KB with tags", 24 * PROSE + "<answer>{}</answer>"),
        ("score, 2 KB without", 24 * PROSE + "\n{}\n"),
    ]:
        time_calls(name, sudoku_batch.score, some, list(map(template.format, solutions)))


if __name__ == "__main__":
    main(sys.argv[1])
