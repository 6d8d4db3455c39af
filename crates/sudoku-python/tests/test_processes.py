import multiprocessing
import os
import signal
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster

import sudoku_batch

HARD = Path(__file__).parents[3] / "datasets" / "hard.csv"


def count_solved(puzzles):
    return sudoku_batch.solve(puzzles, threads=2).status.count("solved")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_works_in_a_forked_child_after_use_in_the_parent():
    puzzles = sudoku_batch.read(HARD)["puzzle"] * 4
    assert count_solved(puzzles) == len(puzzles)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(count_solved, [puzzles] * 2).get(120) == [len(puzzles)] * 2


@pytest.mark.parametrize(
    "endless",
    [
        lambda: sudoku_batch.solve(sudoku_batch.read(HARD)["puzzle"] * 1000, backend="reference"),
        lambda: sudoku_batch.generate(100, min_guesses=100_000, patience=3600),
    ],
)
def test_another_thread_can_run_meanwhile_and_press_ctrl_c(endless):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        endless()
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_dask_example_gets_the_rows_of_the_command_line(
    suffix, command_line, mixed_csv, tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[1] / "examples"), *sys.path])
    from solve_with_dask import solve_folder

    rows = pd.read_csv(mixed_csv, dtype=str)
    (tmp_path / "in").mkdir()
    for part in range(4):
        write = getattr(rows[300 * part : 300 * (part + 1)], f"to_{suffix}")
        write(tmp_path / "in" / f"{part}.{suffix}", index=False)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        solve_folder(tmp_path / "in", tmp_path / "out")
    solved = pd.read_parquet(tmp_path / "out").fillna("")
    assert solved.to_dict("list") == command_line("solve", mixed_csv)
