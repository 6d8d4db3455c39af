import pickle

import numpy as np
import pandas as pd
import pytest
from samples import CLASHING, CONTAINERS, PUZZLE, SEVERAL, SOLUTION, SWAPPED, as_list, digits

import sudoku_batch

BLANKS = PUZZLE.count(".")
NINE_LINES = "\n".join(" ".join(SOLUTION[row : row + 9]) for row in range(0, 81, 9))

# The puzzle, the reply, the verdict, how the reason starts, and the right cells.
CASES = [
    (PUZZLE, SOLUTION, "right", None, BLANKS),
    (PUZZLE, f"Given {PUZZLE}, I get:\n```\n{NINE_LINES}\n```\nDone ✓", "right", None, BLANKS),
    (PUZZLE, f"<answer>{SOLUTION}</answer> and not {SWAPPED}", "right", None, BLANKS),
    (SEVERAL, SWAPPED, "right", None, 18),
    (PUZZLE, "53." + SOLUTION[3:], "wrong", "unfinished: r1c3", BLANKS - 1),
    (PUZZLE, "535" + SOLUTION[3:], "wrong", "breaks a rule", BLANKS - 1),
    (PUZZLE, "9" + SOLUTION[1:], "wrong", "changes a given: r1c1", BLANKS),
    (PUZZLE, "I give up.", "unreadable", None, 0),
    (PUZZLE, None, "missing", None, 0),
    (PUZZLE, "", "missing", None, 0),
    (CLASHING, SOLUTION, "unscored", "the puzzle is invalid", 0),
    ("oops", SOLUTION, "unscored", "the puzzle is malformed", 0),
]
PUZZLES, REPLIES, VERDICTS, REASONS, RIGHT_CELLS = map(list, zip(*CASES, strict=True))


@pytest.mark.parametrize(("puzzle", "reply", "verdict", "reason", "right_cells"), CASES)
def test_one_reply(puzzle, reply, verdict, reason, right_cells):
    score = sudoku_batch.score(puzzle, reply)
    assert (score.verdict, score.right_cells) == (verdict, right_cells)
    assert score.reason.startswith(reason) if reason else score.reason is None
    assert score.accuracy == (None if verdict == "unscored" else verdict == "right")
    in_a_list = sudoku_batch.score([puzzle], [reply])
    for field in ["reason", "blank_cells", "grid_read"]:
        assert [getattr(score, field)] == getattr(in_a_list, field)
    for field in ["cell_accuracy", "accuracy_interval"]:
        assert getattr(score, field) == getattr(in_a_list, field)


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize("repeats", [1, 100])
def test_every_container_gives_the_same_score(make, repeats):
    score = sudoku_batch.score(make(PUZZLES * repeats), make(REPLIES * repeats))
    assert as_list(score.verdict) == VERDICTS * repeats
    assert as_list(score.right_cells) == RIGHT_CELLS * repeats
    assert as_list(score.grid_read)[:3] == [SOLUTION] * 3
    assert score.accuracy == pytest.approx(4 / 10)
    assert score.cell_accuracy == pytest.approx(sum(RIGHT_CELLS) / (9 * BLANKS + 18))


def test_a_missing_value_of_a_frame_is_a_missing_answer():
    assert [sudoku_batch.score(PUZZLE, null).verdict for null in [np.nan, pd.NA]] == ["missing"] * 2


def test_the_interval_is_wilsons():
    score = sudoku_batch.score(PUZZLES, REPLIES)
    assert score.accuracy_interval == pytest.approx((0.1682, 0.6873), abs=1e-4)


def test_arrays_of_digits_on_either_side():
    answers = digits(SOLUTION, SOLUTION)
    answers[1, 2] = 5
    for puzzles in [[PUZZLE] * 2, digits(PUZZLE, PUZZLE).reshape(2, 9, 9)]:
        assert list(sudoku_batch.score(puzzles, answers).verdict) == ["right", "wrong"]
    score = sudoku_batch.score(digits(PUZZLE, PUZZLE), [NINE_LINES, "no"])
    assert np.array_equal(score.grid_read, digits(SOLUTION, "." * 81))
    assert pickle.loads(pickle.dumps(score)).accuracy == 0.5


def test_answers_are_needed_one_for_each_puzzle():
    with pytest.raises(TypeError, match="no answers"):
        sudoku_batch.score([PUZZLE])
    with pytest.raises(ValueError, match="expected 2 rows of answers, found 1"):
        sudoku_batch.score([PUZZLE] * 2, [SOLUTION])
    assert sudoku_batch.score([], []).accuracy is None


def test_predictions_that_were_read_by_name_stay_required(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text(f"puzzle,prediction\n{PUZZLE},So it is {SOLUTION}.\n" + f"{PUZZLE},\n" * 9)
    dataset = sudoku_batch.read(path, answers="prediction")
    assert dataset["prediction"][0] == f"So it is {SOLUTION}."
    assert sudoku_batch.solve(dataset).status == ["solved"] + ["mismatch"] * 9
    assert sudoku_batch.check(dataset)["problem_count"] == 9
    assert sudoku_batch.score(dataset).accuracy == 0.1


def test_a_reply_may_be_a_chat_message_or_a_conversation():
    def said(role, content):
        return {"role": role, "content": content}

    replies = [
        None,
        [said("assistant", SOLUTION), said("user", "Sure?"), said("assistant", SWAPPED)],
        [said("user", PUZZLE), said("assistant", NINE_LINES)],
        said("assistant", "I give up."),
        [],
    ]
    verdicts = sudoku_batch.score([PUZZLE] * 5, replies).verdict
    assert verdicts == ["missing", "wrong", "right", "unreadable", "missing"]
