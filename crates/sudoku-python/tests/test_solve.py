import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import (
    CLASHING,
    CONTAINERS,
    PUZZLE,
    SEVERAL,
    SOLUTION,
    SWAPPED,
    as_list,
    digits,
    solutions_of,
    stored,
)

import sudoku_batch

ROWS = [PUZZLE, None, "oops", CLASHING, PUZZLE.replace(".", "0")]


def test_one_string_gives_plain_values():
    result = sudoku_batch.solve(PUZZLE)
    assert (result.solutions, result.status, result.guesses) == (SOLUTION, "solved", 0)
    assert sudoku_batch.solve("." * 81).status == "multiple"
    assert sudoku_batch.solve(PUZZLE, first=True).status == "found"
    assert sudoku_batch.solve("\ud800").status == "malformed"


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize("repeats", [0, 1, 2000])
def test_results_come_back_in_the_same_kind_of_container(make, repeats):
    puzzles = make(ROWS * repeats)
    result = sudoku_batch.solve(puzzles, threads=3)
    kind = pa.Array if isinstance(puzzles, pa.Array) else type(puzzles)
    assert isinstance(result.solutions, kind) and isinstance(result.status, kind)
    assert isinstance(result.guesses, (kind, np.ndarray)) and len(result.guesses) == len(puzzles)
    assert as_list(result.solutions) == [SOLUTION, None, None, None, SOLUTION] * repeats
    assert (
        as_list(result.status)
        == ["solved", "malformed", "malformed", "invalid", "solved"] * repeats
    )


@pytest.mark.parametrize("repeats", [1, 2000])
@pytest.mark.parametrize("last", [CLASHING, "é" + PUZZLE[2:], None])
def test_short_and_long_lists_of_plain_grids(repeats, last):
    puzzles, solutions = stored("minimal", 3)
    result = sudoku_batch.solve([*puzzles * repeats, last])
    assert result.solutions == [*solutions * repeats, None]
    assert result.status[-2:] == ["solved", "invalid" if last == CLASHING else "malformed"]


def test_pandas_results_keep_the_index():
    result = sudoku_batch.solve(pd.Series([PUZZLE, "oops"], index=[7, 3]))
    assert (result.solutions[7], result.status[3]) == (SOLUTION, "malformed")


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", ">i4", "u8", "i8"])
@pytest.mark.parametrize("shape", [(81,), (9, 9)])
def test_integer_arrays_in_any_memory_order(dtype, shape):
    puzzles, solutions = (
        digits(*grids).astype(dtype).reshape(-1, *shape) for grids in stored("minimal", 20)
    )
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
        (pa.array([True]), TypeError, "column of strings"),
    ],
)
def test_a_wrong_shape_or_type_says_what_was_expected(puzzles, error, message):
    with pytest.raises(error, match=message):
        sudoku_batch.solve(puzzles)


@pytest.mark.parametrize(
    "options",
    [
        {"threads": 0},
        {"backend": "sse9"},
        {"answers": []},
        {"count": 0},
        {"count": 5, "first": True},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError):
        sudoku_batch.solve([PUZZLE], **options)


def test_a_result_can_be_sent_to_another_process():
    result = pickle.loads(pickle.dumps(sudoku_batch.solve([PUZZLE])))
    assert (result.status, repr(result)) == (["solved"], "<Result: 1 solved>")


LISTS = {
    "arrow": pa.array,
    "arrow fixed": lambda rows: pa.array(rows, pa.list_(pa.uint8(), 81)),
    "arrow slice": lambda rows: pa.array([[1], *rows], pa.large_list(pa.int16()))[1:],
    "polars": pl.Series,
    "polars array": lambda rows: pl.Series(rows, dtype=pl.Array(pl.Int8, 81)),
    "pandas arrow": lambda rows: pd.Series(rows, dtype=pd.ArrowDtype(pa.list_(pa.int32()))),
}


@pytest.mark.parametrize("make", LISTS.values(), ids=LISTS)
def test_integer_lists_give_lists_of_the_same_type(make):
    puzzle, solution = digits(PUZZLE, SOLUTION).tolist()
    result = sudoku_batch.solve(make([puzzle, None, [10, *puzzle[1:]]]))
    assert as_list(result.status) == ["solved", "malformed", "malformed"]
    assert result.solutions.equals(make([solution, None, None]))


def test_nested_lists_and_those_that_pandas_keeps_as_objects():
    puzzle, solution = digits(PUZZLE, SOLUTION).reshape(2, 9, 9).tolist()
    assert sudoku_batch.solve(pa.array([puzzle, puzzle[:8]])).solutions.to_pylist() == [
        solution,
        None,
    ]
    from_parquet = pa.array([None, digits(PUZZLE)[0]]).to_pandas()
    assert sudoku_batch.solve(from_parquet).solutions[1].tolist() == digits(SOLUTION)[0].tolist()


def test_statuses_of_millions_of_rows_stay_one_array():
    puzzles = pa.nulls(3_000_000, pa.string())
    status = sudoku_batch.solve(puzzles).status
    assert isinstance(status, pa.StringArray) and len(status) == 3_000_000
    assert as_list(status[-2:]) == ["malformed"] * 2


ANSWERS = {
    SOLUTION: "solved",
    f"It was {PUZZLE}, so: <answer>{SOLUTION}</answer> Enjoy!": "solved",
    SWAPPED: "mismatch",
    "I give up.": "mismatch",
    "": "mismatch",
    None: "mismatch",
}


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize(
    "make_puzzles", [list, CONTAINERS["arrow chunks"], lambda rows: digits(*rows)]
)
def test_an_answer_that_was_asked_for_must_be_there_and_may_be_in_prose(make, make_puzzles):
    result = sudoku_batch.solve(make_puzzles([PUZZLE] * 6), answers=make(list(ANSWERS)))
    assert as_list(result.status) == list(ANSWERS.values())


def test_one_string_judges_its_answer_as_a_column_does():
    for answer in filter(lambda answer: answer is not None, ANSWERS):
        assert sudoku_batch.solve(PUZZLE, answers=answer).status == ANSWERS[answer]
    result = sudoku_batch.solve([SEVERAL] * 2, answers=[SWAPPED, "1" * 81])
    assert result.status == ["multiple", "mismatch"]


def test_a_column_of_nothing_is_missing_answers_and_not_numbers():
    for nothing in [pd.Series([np.nan]), pl.Series([None], dtype=pl.Float64), pa.nulls(1)]:
        assert sudoku_batch.solve([PUZZLE], answers=nothing).status == ["mismatch"]


def test_a_stored_solution_may_be_absent():
    as_text = {"puzzle": [PUZZLE] * 2, "solution": [None, SWAPPED]}
    as_arrays = {"puzzle": digits(PUZZLE, PUZZLE), "solution": digits("." * 81, SWAPPED)}
    for dataset in [as_text, as_arrays]:
        assert list(sudoku_batch.solve(dataset).status) == ["solved", "mismatch"]


def test_a_dataset_can_be_solved_to_the_first_solution():
    assert sudoku_batch.solve(sudoku_batch.generate(10), first=True).status == ["found"] * 10


# The top band is empty.
MANY = "." * 27 + SOLUTION[27:]


@pytest.mark.parametrize("make", [list, pd.Series, pl.Series, lambda rows: digits(*rows)])
def test_counts_solutions_up_to_a_limit_or_all(make):
    puzzles, total = make([PUZZLE, MANY, CLASHING]), len(list(solutions_of(MANY)))
    result = sudoku_batch.solve(puzzles, count="all")
    assert as_list(result.count) == [1, total, 0] and total > 5
    assert as_list(result.status) == ["solved", "multiple", "invalid"]
    assert type(result.solutions) is type(result.count) is type(puzzles)
    assert as_list(sudoku_batch.solve(puzzles, count=5).count) == [1, 5, 0]
    assert sudoku_batch.solve(puzzles).count is None


def test_a_long_count_reaches_its_limit():
    assert sudoku_batch.solve("." * 81, count=300_000, threads=2).count == 300_000


def test_lists_every_solution_once():
    listed, expected = sudoku_batch.list_solutions(MANY, "all"), sorted(solutions_of(MANY))
    assert sorted(listed["solution"]) == expected
    assert listed["number"] == list(range(1, len(expected) + 1))
    assert sudoku_batch.list_solutions(MANY, 3)["solution"] == listed["solution"][:3]


def test_listed_solutions_say_which_row_they_belong_to():
    puzzles = pd.Series([MANY, "oops", PUZZLE], index=list("abc"))
    listed = pd.DataFrame(sudoku_batch.list_solutions(puzzles, 2))
    assert list(listed.index) == list("aabc") and list(listed["row"]) == [0, 0, 1, 2]
    assert list(listed["number"]) == [1, 2, 0, 1]
    assert as_list(listed["solution"])[2:] == [None, SOLUTION]
