"""Solve a folder of Parquet or CSV partitions with Dask, and write Parquet.

python solve_with_dask.py puzzles/ s3://bucket/solved --column quizzes --answers solutions
"""

import argparse

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client
from fsspec.core import url_to_fs

import sudoku_batch


def solve_partition(rows: pd.DataFrame, column: str, answers: str | None) -> pd.DataFrame:
    """The columns of `sudoku-batch solve`. Dask runs a task a core, so one thread each."""
    stored = {"puzzle": rows[column], "solution": rows.get("solution")}
    result = sudoku_batch.solve(stored, answers=rows[answers] if answers else None, threads=1)
    puzzles = rows[column].mask(result.status != "malformed", rows[column].str.replace("0", "."))
    solved = pd.DataFrame(
        {"puzzle": puzzles, "solution": result.solutions, "status": result.status}
    )
    # Answers under any other name, such as a model's, are kept.
    is_replaced = answers in (None, "solution")
    others = rows.drop(columns=[column, "solution"] if is_replaced else column, errors="ignore")
    others = others.rename(columns={name: f"input_{name}" for name in solved})
    return pd.concat([solved.astype("string"), others], axis="columns")


def solve_folder(
    source: str, target: str, column: str = "puzzle", answers: str | None = None
) -> None:
    """The folders are paths or URLs. A column named "solution" is checked unless `answers` is."""
    source, target = str(source).rstrip("/"), str(target).rstrip("/")
    (source_files, source_path), (target_files, target_path) = url_to_fs(source), url_to_fs(target)
    if source_files == target_files and f"{target_path}/".startswith(f"{source_path}/"):
        raise ValueError(f"{target} is inside {source}, so the next run would read it")
    if any(path.endswith(".parquet") for path in source_files.find(source_path)):
        rows = dd.read_parquet(source)
    else:
        # Without dtype=str, pandas would take all-digit puzzles for numbers.
        rows = dd.read_csv(f"{source}/*.csv", dtype=str, keep_default_na=False)
    for name in filter(None, [column, answers]):
        if name not in rows.columns:
            raise ValueError(f"there is no column {name!r}; {source} has {list(rows.columns)}")

    meta = solve_partition(rows._meta, column, answers)
    solved = rows.map_partitions(solve_partition, column, answers, meta=meta)
    solved.to_parquet(target, write_index=any(name is not None for name in meta.index.names))

    # An earlier run may have had more parts. Dask's overwrite=True would delete other files too.
    written = {f"part.{number}.parquet" for number in range(solved.npartitions)}
    target_files.invalidate_cache()
    for path in target_files.glob(f"{target_path}/part.*.parquet"):
        if path.rpartition("/")[2] not in written:
            target_files.rm(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("--column", default="puzzle")
    parser.add_argument("--answers", help="a column that every row must have (default: solution)")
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
