"""Time `sudoku_batch.solve` on each kind of container, on one thread.

    python benches/python_api.py FILE

For the engine's own time on the same file: `sudoku-batch bench FILE -j 1`.
"""

import sys
import timeit
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import sudoku_batch


def main(path: str) -> None:
    strings = sudoku_batch.read(path)["puzzle"]
    text = "".join(map(str, strings)).replace(".", "0").encode()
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
        runs = timeit.repeat(partial(sudoku_batch.solve, puzzles, threads=1), number=1, repeat=5)
        print(f"{name:<28} {1e9 * np.median(runs) / len(strings):8.1f} ns a puzzle")


if __name__ == "__main__":
    main(sys.argv[1])
