"""Solve a folder of Parquet or CSV partitions with Dask, and write Parquet.

python solve_with_dask.py puzzles/ solved/ --column quizzes --answers solutions
"""

import argparse
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client

import sudoku_batch


def solve_partition(rows: pd.DataFrame, column: str, answers: str) -> pd.DataFrame:
    """The columns of `sudoku-batch solve`. Dask runs a task a core, so one thread each."""
    result = sudoku_batch.solve(rows[column], answers=rows.get(answers), threads=1)
    puzzles = rows[column].mask(result.status != "malformed", rows[column].str.replace("0", "."))
    solved = pd.DataFrame(
        {"puzzle": puzzles, "solution": result.solutions, "status": result.status}
    )
    others = rows.drop(columns=[column, answers], errors="ignore")
    others = others.rename(columns={name: f"input_{name}" for name in solved})
    return pd.concat([solved.astype("string"), others], axis="columns")


def solve_folder(
    source: Path, target: Path, column: str = "puzzle", answers: str = "solution"
) -> None:
    if any(source.rglob("*.parquet")):
        rows = dd.read_parquet(source)
    else:
        # Without dtype=str, pandas would take all-digit puzzles for numbers.
        rows = dd.read_csv(source / "*.csv", dtype=str, keep_default_na=False)
    meta = solve_partition(rows._meta, column, answers)
    rows.map_partitions(solve_partition, column, answers, meta=meta).to_parquet(
        target, write_index=False
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--column", default="puzzle")
    parser.add_argument("--answers", default="solution")
    parser.add_argument(
        "--scheduler", help="a cluster's address (default: start one on this machine)"
    )
    args = parser.parse_args()
    with (
        Client(args.scheduler)
        if args.scheduler
        else Client(host="127.0.0.1", dashboard_address=None)
    ):
        solve_folder(args.source, args.target, args.column, args.answers)
