import re

import numpy as np
import pandas as pd
import pytest
from samples import CONTAINERS, PEERS, PUZZLE, SEVERAL, SOLUTION, as_list, digits, solutions_of

import sudoku_batch

EASY = "..42..............21..6.59..6134..58.......1...8...94......5...9..13..2..26...4.."
MEDIUM = ".5...........9.87....4..3...3..6......65.1..87...8..4..6..5......39.64.1....3..9."
HARD = "........5.1.....73..9.124...3.1.6..884....3......4.....57....1.....3.5...82.....7"
EXPERT = ".1..3..56.........39.5....8..931...5.8...54....346..2...718.2..13..............7."
# ER, EP and ED are Sudoku Explainer 1.2.1's own.
RATED = {
    EASY: (1.5, 1.2, 1.2, "easy"),
    MEDIUM: (2.3, 1.5, 1.5, "medium"),
    HARD: (4.2, 1.2, 1.2, "hard"),
    EXPERT: (7.1, 1.2, 1.2, "expert"),
}


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
def test_rates_every_container(make):
    rated = sudoku_batch.rate(make([*RATED, SEVERAL, None]))
    columns = [as_list(rated[name]) for name in ["er", "ep", "ed", "difficulty"]]
    assert list(zip(*columns, strict=True)) == [*RATED.values(), (None,) * 4, (None,) * 4]
    assert as_list(rated["status"]) == ["solved"] * 4 + ["multiple", "malformed"]


def test_rates_one_string_or_an_array_up_to_a_maximum():
    assert sudoku_batch.rate(HARD)["er"] == 4.2
    rated = sudoku_batch.rate(digits(*RATED), max=3)
    assert np.array_equal(rated["er"], [1.5, 2.3, np.nan, np.nan], equal_nan=True)
    assert list(rated["difficulty"]) == ["easy", "medium", "above", "above"]


def test_selects_by_difficulty_or_rating():
    assert sudoku_batch.select(list(RATED), difficulty=["easy", "expert"]) == [EASY, EXPERT]
    assert sudoku_batch.select(list(RATED), rating=(2.3, 4.2)) == [MEDIUM, HARD]
    assert sudoku_batch.select(list(RATED), rating=(5, None)) == [EXPERT]


@pytest.mark.parametrize("puzzle", RATED)
def test_the_steps_fill_the_grid_and_the_hardest_is_its_rating(puzzle):
    steps, [solution], cells = sudoku_batch.explain(puzzle), solutions_of(puzzle), list(puzzle)
    for row, column, digit in re.findall(r"r(.)c(.)=(.)", " ".join(steps["placements"])):
        cells[9 * int(row) + int(column) - 10] = digit
    assert "".join(cells) == solution
    assert max(steps["rating"]) == RATED[puzzle][0]
    assert steps["step"] == list(range(1, len(steps["text"]) + 1))


def test_steps_say_which_row_they_belong_to():
    with pytest.warns(UserWarning, match=":2: multiple"):
        steps = sudoku_batch.explain(pd.Series([EASY, SEVERAL, HARD], list("abc")), steps=2)
    assert list(steps["row"].items()) == [("a", 0), ("a", 0), ("c", 2), ("c", 2)]
    assert list(steps["puzzle"]) == [EASY, EASY, HARD, HARD]


def test_a_player_is_told_which_entry_is_wrong():
    with pytest.raises(ValueError, match="r1c3"):
        sudoku_batch.explain("531" + PUZZLE[3:], givens=PUZZLE)


def test_a_position_may_have_pencilmarks():
    def candidates(cell):
        taken = {PUZZLE[peer] for peer in PEERS[cell]}
        return set("123456789") - taken if PUZZLE[cell] == "." else {PUZZLE[cell]}

    marks = ["".join(sorted(candidates(cell))) for cell in range(81)]
    drawn = "\n" + "\n".join(" ".join(marks[row : row + 9]) for row in range(0, 81, 9))
    flat = "".join(digit if digit in cell else "." for cell in marks for digit in "123456789")
    for position in [drawn, flat]:
        hint = sudoku_batch.explain(position, steps=1)
        row, column, digit = re.fullmatch(r"r(.)c(.)=(.)", hint["placements"][0]).groups()
        assert (hint["row"], SOLUTION[9 * int(row) + int(column) - 10]) == ([0], digit)
