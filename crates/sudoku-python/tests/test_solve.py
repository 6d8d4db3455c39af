import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sudoku_batch

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
ROWS = [PUZZLE, None, "oops", "11" + "." * 79, PUZZLE.replace(".", "0")]


def digits(*grids):
    return np.array([[int(cell) for cell in grid.replace(".", "0")] for grid in grids])


def as_list(column):
    values = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    return [None if pd.isna(value) else value for value in values]


def test_one_string_gives_plain_values():
    result = sudoku_batch.solve(PUZZLE)
    assert (result.solutions, result.status, result.guesses) == (SOLUTION, "solved", 0)
    assert sudoku_batch.solve("." * 81).status == "multiple"
    assert sudoku_batch.solve(PUZZLE, first=True).status == "found"
    assert sudoku_batch.solve("\ud800").status == "malformed"


CONTAINERS = {
    "list": list,
    "object array": lambda rows: np.array(rows, object),
    "pandas": pd.Series,
    "pandas object": lambda rows: pd.Series(rows, dtype=object),
    "pandas python strings": lambda rows: pd.Series(rows, dtype="string[python]"),
    "pandas arrow": lambda rows: pd.Series(rows, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda rows: pd.Series(rows, dtype="category"),
    "polars": pl.Series,
    "polars category": lambda rows: pl.Series(rows, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow large": lambda rows: pa.array(rows, pa.large_string()),
    "arrow view": lambda rows: pa.array(rows, pa.string_view()),
    "arrow slice": lambda rows: pa.array(["x", None, *rows])[2:],
    "arrow dictionary": lambda rows: pa.array(rows, pa.string()).dictionary_encode(),
    "arrow chunks": lambda rows: pa.chunked_array([rows[:2], [], rows[2:]], pa.string()),
}


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize("repeats", [0, 1, 2000])
def test_results_come_back_in_the_same_kind_of_container(make, repeats):
    puzzles = make(ROWS * repeats)
    result = sudoku_batch.solve(puzzles, threads=3)
    kind = pa.Array if isinstance(puzzles, pa.Array) else type(puzzles)
    assert all(isinstance(part, kind) for part in (result.solutions, result.status, result.guesses))
    assert as_list(result.solutions) == [SOLUTION, None, None, None, SOLUTION] * repeats
    assert (
        as_list(result.status)
        == ["solved", "malformed", "malformed", "invalid", "solved"] * repeats
    )


def test_pandas_results_keep_the_index():
    result = sudoku_batch.solve(pd.Series([PUZZLE, "oops"], index=[7, 3]))
    assert (result.solutions[7], result.status[3]) == (SOLUTION, "malformed")


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", ">i4", "u8", "i8"])
@pytest.mark.parametrize("shape", [(81,), (9, 9)])
def test_integer_arrays_in_any_memory_order(dtype, shape):
    made = sudoku_batch.generate(20, seed=1, arrays=True)
    puzzles, solutions = (made[name].astype(dtype).reshape(-1, *shape) for name in made)
    for arrange in [np.asarray, np.asfortranarray, lambda array: array[::-2], np.flip]:
        assert np.array_equal(sudoku_batch.solve(arrange(puzzles)).solutions, arrange(solutions))


@pytest.mark.parametrize("value", [10, 265, 256, -251, 2**32 + 5])
def test_a_value_out_of_range_is_never_wrapped(value):
    puzzles = digits(PUZZLE, PUZZLE)
    puzzles[0, 0] = value
    result = sudoku_batch.solve(puzzles)
    assert list(result.status) == ["malformed", "solved"] and not result.solutions[0].any()
    with pytest.raises(ValueError, match="row 0"):
        sudoku_batch.canonical(puzzles)


@pytest.mark.parametrize(
    ("puzzles", "error", "message"),
    [
        (np.zeros((2, 80), int), ValueError, r"\(n, 81\) or \(n, 9, 9\), not \(2, 80\)"),
        (np.zeros((9, 9), int), ValueError, "for one puzzle"),
        (np.zeros((2, 81)), TypeError, "float64"),
        (5, TypeError, "expected a string"),
        ([[0] * 81], TypeError, "row 0 is a list"),
        (pd.DataFrame({"puzzle": [PUZZLE]}), TypeError, "one column"),
        (pd.Series([int(SOLUTION)]), TypeError, "dtype=str"),
        (pd.Series([4.3e78]), TypeError, "dtype=str"),
        (pl.Series([4.3e78]), TypeError, "dtype=str"),
        (pa.array([[1]]), TypeError, "column of strings"),
    ],
)
def test_a_wrong_shape_or_type_says_what_was_expected(puzzles, error, message):
    with pytest.raises(error, match=message):
        sudoku_batch.solve(puzzles)


@pytest.mark.parametrize("options", [{"threads": 0}, {"backend": "sse9"}, {"answers": []}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError):
        sudoku_batch.solve([PUZZLE], **options)


def test_a_result_can_be_sent_to_another_process():
    result = pickle.loads(pickle.dumps(sudoku_batch.solve([PUZZLE])))
    assert (result.status, repr(result)) == (["solved"], "<Result: 1 solved>")
