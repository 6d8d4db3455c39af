import csv
import io
import subprocess

import pytest
from samples import ROOT


@pytest.fixture(scope="module")
def command_line():
    """Runs the wheel's `sudoku-batch` and returns its output by column."""

    def run(*arguments):
        command = ["sudoku-batch", *map(str, arguments)]
        ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert ran.returncode in (0, 1), ran.stderr
        header, *rows = csv.reader(io.StringIO(ran.stdout))
        return {name: list(values) for name, *values in zip(header, *rows, strict=True)}

    return run


@pytest.fixture(scope="module")
def mixed_csv(tmp_path_factory):
    """1,003 rows with every status, `0` blanks, stored answers and an id."""
    rows = []
    for name, count in [("minimal", 600), ("multiple", 200), ("unsolvable", 200)]:
        rows += (ROOT / "datasets" / f"{name}.csv").read_text().splitlines()[1 : count + 1]
    rows += ["11" + "." * 79 + ",", "oops,", rows[0][:82] + rows[1][82:]]
    path = tmp_path_factory.mktemp("data") / "mixed.csv"
    lines = (f"{number:04},{row.replace('.', '0')}\n" for number, row in enumerate(rows))
    path.write_text("id,puzzle,solution\n" + "".join(lines))
    return path
