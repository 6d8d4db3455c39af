import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest
from samples import stored

import sudoku_batch

HARD = stored("hard", 1000)[0]
EMPTY = "." * 81


def work_on_threads(path):
    sudoku_batch.write(HARD * 4, path, threads=2)
    puzzles = sudoku_batch.read(path, threads=2)["puzzle"]
    return sudoku_batch.solve(puzzles, threads=2).status.count("solved")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_works_in_a_forked_child_after_use_in_the_parent(tmp_path):
    paths = [tmp_path / "hard.csv.gz", tmp_path / "hard.parquet"]
    assert [work_on_threads(path) for path in paths] == [4 * len(HARD)] * 2
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work_on_threads, paths).get(120) == [4 * len(HARD)] * 2


ENDLESS = {
    "solve": lambda **threads: sudoku_batch.solve(HARD * 1000, backend="reference", **threads),
    "count": lambda **threads: sudoku_batch.solve(EMPTY, count="all", **threads),
    "list": lambda **threads: sudoku_batch.list_solutions(EMPTY, "all", **threads),
    "rate": lambda **threads: sudoku_batch.rate(HARD * 1000, **threads),
    "generate": lambda **threads: sudoku_batch.generate(
        100, min_guesses=100_000, patience=3600, **threads
    ),
}


@pytest.mark.parametrize("endless", ENDLESS.values(), ids=ENDLESS)
@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_can_run_meanwhile_and_press_ctrl_c(endless, threads):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        endless(threads=threads)
    signal.signal(signal.SIGINT, previous)


def test_the_interpreter_can_end_while_a_daemon_thread_works():
    program = """
import sys, threading, time, sudoku_batch

class SlowToEnd:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)

sys.modules["slow"] = SlowToEnd()
for threads in [1, 2]:
    options = {"count": "all", "threads": threads}
    threading.Thread(None, sudoku_batch.solve, None, ["." * 81], options, daemon=True).start()
time.sleep(0.2)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")
