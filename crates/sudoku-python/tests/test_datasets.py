import gzip
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import (
    CLASHING,
    PUZZLE,
    SEVERAL,
    SOLUTION,
    SWAPPED,
    TABLES,
    as_list,
    digits,
    stored,
    transposed,
)

import sudoku_batch

OTHERS, OTHER_SOLUTIONS = stored("minimal", 40)


def test_read_and_solve_agree_with_the_command_line(command_line, mixed_csv, tmp_path):
    packed = tmp_path / "semicolons.gz"
    packed.write_bytes(gzip.compress(mixed_csv.read_bytes().replace(b",", b";")))
    dataset, expected = sudoku_batch.read(packed), command_line("solve", mixed_csv, "--guesses")
    assert list(dataset) == ["puzzle", "solution", "id"]
    assert (dataset["puzzle"], dataset["id"]) == (expected["puzzle"], expected["id"])
    result = sudoku_batch.solve(dataset)
    assert result.status == expected["status"] and len(set(result.status)) == 6
    assert [solution or "" for solution in result.solutions] == expected["solution"]
    assert result.guesses == [int(guesses or 0) for guesses in expected["guesses"]]


def test_read_raises_and_warns_as_python_does(tmp_path):
    path = tmp_path / "in.txt"
    with pytest.raises(FileNotFoundError, match="in.txt"):
        sudoku_batch.read(path)
    path.write_text("4.3E+78\n")
    with pytest.raises(ValueError, match="in.txt:1: .*spreadsheet"):
        sudoku_batch.read(path)
    path.write_text("2\n" + "." * 81)
    with pytest.warns(UserWarning, match="count line"):
        sudoku_batch.read(path)


def test_reads_several_files_and_folders_in_natural_order(tmp_path):
    (tmp_path / "shards").mkdir()
    (tmp_path / "shards" / "10.csv").write_text(f"id,puzzle\nb,{OTHERS[0]}\n")
    (tmp_path / "shards" / "9.jsonl").write_text(json.dumps({"puzzle": PUZZLE, "id": "a"}))
    pl.DataFrame({"quiz": [OTHERS[1]], "id": ["c"]}).write_parquet(tmp_path / "last.parquet")
    dataset = sudoku_batch.read(
        [tmp_path / "shards", tmp_path / "last.parquet"], file_column="from"
    )
    assert (dataset["puzzle"], dataset["id"]) == ([PUZZLE, *OTHERS[:2]], ["a", "b", "c"])
    assert dataset["from"][2].endswith("last.parquet")


def test_options_overrule_the_reader(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text(f"{PUZZLE}\n{SOLUTION}\n" * 3)
    assert sudoku_batch.read(path) == {"puzzle": [PUZZLE] * 3, "solution": [SOLUTION] * 3}
    assert sudoku_batch.read(path, pairs=False) == {"puzzle": [PUZZLE, SOLUTION] * 3}
    path.write_text(f"a!b\n{PUZZLE}!{OTHERS[0]}\n")
    assert sudoku_batch.read(path, delimiter="!", header=True, column=2)["puzzle"] == OTHERS[:1]
    with pytest.raises(ValueError, match="choose one with column="):
        sudoku_batch.read(path, delimiter="!")
    with pytest.raises(TypeError, match="colum"):
        sudoku_batch.read(path, colum="a")


def test_text_formats_give_strings_and_typed_ones_numbers(tmp_path):
    (tmp_path / "in.csv").write_bytes(f"puzzle,note\n{PUZZLE},".encode() + b"caf\xe9\n")
    assert sudoku_batch.read(tmp_path / "in.csv")["note"] == ["caf\ufffd"]
    table = pl.DataFrame({"puzzle": [PUZZLE], "rating": [7], "time": [0.5]})
    table.write_ndjson(tmp_path / "in.jsonl")
    table.write_parquet(tmp_path / "in.parquet")
    assert sudoku_batch.read(tmp_path / "in.jsonl")["rating"] == ["7"]
    assert sudoku_batch.read(tmp_path / "in.parquet") == table.to_dict(as_series=False)


def test_reads_arrays(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(f"id,puzzle,solution\na,{PUZZLE},{SOLUTION}\nb,{OTHERS[0]},\n")
    dataset = sudoku_batch.read(path, arrays=True)
    assert np.array_equal(dataset["puzzle"], digits(PUZZLE, OTHERS[0]))
    assert np.array_equal(dataset["solution"], digits(SOLUTION, "." * 81))
    assert (dataset["puzzle"].dtype, list(dataset["id"])) == (np.uint8, ["a", "b"])
    path.write_text(f"puzzle\n{PUZZLE}\n{PUZZLE[:70]}\n")
    with pytest.raises(ValueError, match="puzzle: row 1 .*81 cells"):
        sudoku_batch.read(path, arrays=True)
    np.save(tmp_path / "hrm.npy", digits(PUZZLE) + 1)
    assert np.array_equal(
        sudoku_batch.read(tmp_path / "hrm.npy", arrays=True)["puzzle"], digits(PUZZLE)
    )


COLUMNS = {"id": [7, 8], "puzzle": [PUZZLE, OTHERS[0]], "note": ['a, "b"', "é"]}
READERS = {
    "csv": lambda path: pd.read_csv(path).to_dict("list"),
    "tsv.gz": lambda path: pd.read_csv(path, sep="\t").to_dict("list"),
    "jsonl": lambda path: pl.read_ndjson(path).to_dict(as_series=False),
    "json": lambda path: pd.DataFrame(json.loads(path.read_text())).to_dict("list"),
    "parquet": lambda path: pq.read_table(path).to_pydict(),
}


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("suffix", READERS)
def test_other_libraries_read_what_is_written(make, suffix, tmp_path):
    sudoku_batch.write(make(COLUMNS), tmp_path / f"out.{suffix}")
    assert READERS[suffix](tmp_path / f"out.{suffix}") == COLUMNS


def test_writes_arrays_columns_and_other_files(tmp_path):
    dataset = {"puzzle": digits(PUZZLE), "solution": digits(SOLUTION)}
    sudoku_batch.write(dataset, tmp_path / "both.npz")
    assert all(
        np.array_equal(np.load(tmp_path / "both.npz")[name], dataset[name]) for name in dataset
    )
    sudoku_batch.write(tmp_path / "both.npz", tmp_path / "one.npy", only="solution")
    assert np.array_equal(np.load(tmp_path / "one.npy"), digits(SOLUTION))
    sudoku_batch.write([PUZZLE], tmp_path / "out", format="lines", blank="0")
    assert (tmp_path / "out").read_text() == PUZZLE.replace(".", "0") + "\n"
    sudoku_batch.write(pd.DataFrame(COLUMNS).set_index("id"), tmp_path / "indexed.csv")
    assert READERS["csv"](tmp_path / "indexed.csv") == COLUMNS


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(ValueError, match="no column"):
        sudoku_batch.select(COLUMNS, where="level=1", output=tmp_path / "out.csv")
    with pytest.raises(ValueError, match="xlsx"):
        sudoku_batch.write(COLUMNS, tmp_path / "out.xlsx")
    with pytest.raises(ValueError, match="both outputs"):
        sudoku_batch.select(COLUMNS, output=tmp_path / "out.csv", rest=f"{tmp_path}/./out.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


MIXED = {
    "id": [0, 1, 2, 3, 4],
    "board": [PUZZLE, SEVERAL, CLASHING, transposed(PUZZLE), OTHERS[0]],
    "solution": [SOLUTION, SWAPPED, None, SOLUTION, OTHER_SOLUTIONS[0]],
}


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_check_reports_on_a_table(make):
    report = sudoku_batch.check(make(MIXED))
    assert {status: rows for status, rows in report["statuses"].items() if rows} == {
        "solved": 2,
        "multiple": 1,
        "invalid": 1,
        "mismatch": 1,
    }
    assert [(each["line"], each["status"]) for each in report["problems"]] == [
        (2, "multiple"),
        (3, "invalid"),
        (4, "mismatch"),
    ]
    assert "board" in report["layout"]


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_select_and_dedupe_give_back_the_kind_of_table(make):
    table = make(MIXED)

    def ids(part):
        assert type(part) is type(table)
        assert as_list(part["board"]) == [MIXED["board"][row] for row in as_list(part["id"])]
        return as_list(part["id"])

    assert ids(sudoku_batch.select(table, status=["solved", "invalid"])) == [0, 2, 4]
    assert ids(sudoku_batch.select(table, verdict="right", where="id>=1")) == [1, 4]
    assert ids(sudoku_batch.select(table, clues=(31, None))) == [1]
    assert ids(sudoku_batch.select(table, clues=80)) == []
    assert list(map(ids, sudoku_batch.dedupe(table, removed=True))) == [[0, 1, 2, 4], [3]]
    assert ids(sudoku_batch.dedupe(table, exact=True)) == [0, 1, 2, 3, 4]
    assert ids(sudoku_batch.dedupe(table, against=[PUZZLE])) == [1, 2, 4]


def test_a_frame_keeps_its_index_and_any_objects():
    frame = pd.DataFrame(
        {"puzzle": [PUZZLE, PUZZLE, SEVERAL], "any": [{1}, 2, "three"]}, index=[5, 3, 9]
    )
    pd.testing.assert_frame_equal(sudoku_batch.dedupe(frame), frame.loc[[5, 9]])


def test_types_that_arrow_has_trouble_with():
    views = pa.table({"puzzle": pa.array([PUZZLE] * 2, pa.string_view())})
    assert sudoku_batch.dedupe(views) == views[:1]
    untyped = pl.DataFrame({"puzzle": [PUZZLE] * 2, "none": [None] * 2, "empty": [[], []]})
    assert sudoku_batch.dedupe(untyped).equals(untyped[:1])


def test_a_column_is_a_dataset_too():
    rows = [PUZZLE, transposed(PUZZLE), SEVERAL]
    assert sudoku_batch.dedupe(rows) == [PUZZLE, SEVERAL]
    assert np.array_equal(sudoku_batch.dedupe(digits(*rows)), digits(PUZZLE, SEVERAL))
    assert sudoku_batch.select(pa.array(rows), status="multiple").to_pylist() == [SEVERAL]
    with pytest.warns(UserWarning, match=":2: malformed"):
        assert sudoku_batch.dedupe([PUZZLE, "oops"]) == [PUZZLE, "oops"]
    with pytest.raises(FileNotFoundError, match="mistyped.csv"):
        sudoku_batch.dedupe(["mistyped.csv"])


def test_a_stratified_sample_splits_a_table():
    table = pl.DataFrame({"puzzle": OTHERS, "level": ["a"] * 30 + ["b"] * 10})
    test, train = sudoku_batch.select(table, sample=0.2, stratify="level", seed=1, rest=True)
    assert test["level"].to_list() == ["a"] * 6 + ["b"] * 2
    assert sorted([*test["puzzle"], *train["puzzle"]]) == sorted(OTHERS)
    with pytest.raises(ValueError, match="share"):
        sudoku_batch.select(table, sample=1.5)
    with pytest.warns(UserWarning, match="only 40"):
        sudoku_batch.select(table, sample=41)


def test_files_give_the_rows_of_the_command_line(command_line, mixed_csv, tmp_path):
    expected = command_line("select", mixed_csv, "--status", "solved", "--sample", 50, "--seed", 2)
    options = {"status": "solved", "sample": 50, "seed": 2}
    assert sudoku_batch.select(mixed_csv, **options)["id"] == expected["id"]
    report = sudoku_batch.select(
        mixed_csv, output=tmp_path / "a.csv", rest=tmp_path / "b.csv", **options
    )
    assert (report["chosen"], report["rest"]) == (50, 953)
    assert pd.read_csv(tmp_path / "a.csv", dtype=str).to_dict("list") == expected
    assert sudoku_batch.dedupe(tmp_path / "a.csv", against=[tmp_path / "a.csv"])["id"] == []
    assert sudoku_batch.check(tmp_path / "b.csv")["rows"] == 953
