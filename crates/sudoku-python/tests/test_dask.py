import os
import sys
import uuid

import dask
import fsspec
import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster
from samples import PUZZLE, ROOT, SOLUTION

sys.path.insert(0, str(ROOT / "crates" / "sudoku-python" / "examples"))
from solve_with_dask import solve_folder  # noqa: E402


def write_parts(folder, rows, size):
    folder.mkdir()
    for start in range(0, len(rows), size):
        rows[start : start + size].to_parquet(folder / f"{start}.parquet")


def test_a_cluster_gets_the_rows_of_the_command_line(command_line, mixed_csv, tmp_path):
    rows, expected = pd.read_csv(mixed_csv, dtype=str), command_line("solve", mixed_csv)
    write_parts(tmp_path / "parquet", rows, 300)
    (tmp_path / "csv").mkdir()
    for part in range(4):
        rows[300 * part : 300 * (part + 1)].to_csv(tmp_path / "csv" / f"{part}.csv", index=False)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        for source in ["parquet", "csv"]:
            solve_folder(tmp_path / source, tmp_path / "out")
            assert pd.read_parquet(tmp_path / "out").fillna("").to_dict("list") == expected


def test_a_named_index_is_kept(tmp_path):
    rows = pd.DataFrame({"id": [7, 5, 9], "puzzle": PUZZLE}).set_index("id")
    write_parts(tmp_path / "in", rows, 2)
    solve_folder(tmp_path / "in", tmp_path / "out")
    pd.testing.assert_index_equal(pd.read_parquet(tmp_path / "out").index, rows.index)


def test_a_rerun_removes_its_stale_parts_and_nothing_else(tmp_path):
    for name, rows in [("large", 9), ("small", 3)]:
        write_parts(tmp_path / name, pd.DataFrame({"puzzle": [PUZZLE] * rows}), 3)
    solve_folder(tmp_path / "large", tmp_path / "out")
    (tmp_path / "out" / "_notes.txt").write_text("mine")
    solve_folder(tmp_path / "small", tmp_path / "out")
    assert len(pd.read_parquet(tmp_path / "out")) == 3
    assert (tmp_path / "out" / "_notes.txt").read_text() == "mine"
    with pytest.raises(ValueError, match="inside"):
        solve_folder(tmp_path / "out", tmp_path / "out")


def test_answers_that_are_named_must_be_there(tmp_path):
    write_parts(tmp_path / "in", pd.DataFrame({"puzzle": PUZZLE, "guess": [SOLUTION, None]}), 2)
    with pytest.raises(ValueError, match="no column 'geuss'"):
        solve_folder(tmp_path / "in", tmp_path / "out", answers="geuss")
    solve_folder(tmp_path / "in", tmp_path / "out", answers="guess")
    solved = pd.read_parquet(tmp_path / "out")
    assert list(solved["status"]) == ["solved", "mismatch"] and solved["guess"].iloc[0] == SOLUTION


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_folders_may_be_urls(suffix):
    """fsspec's file system in memory stands in for S3."""
    bucket = f"memory://{uuid.uuid4()}"
    with fsspec.open(f"{bucket}/in/0.{suffix}", "wb") as file:
        getattr(pd.DataFrame({"puzzle": [PUZZLE]}), f"to_{suffix}")(file, index=False)
    with dask.config.set(scheduler="synchronous"):
        solve_folder(f"{bucket}/in/", f"{bucket}/out")
    with fsspec.open(f"{bucket}/out/part.0.parquet") as file:
        assert list(pd.read_parquet(file)["solution"]) == [SOLUTION]
