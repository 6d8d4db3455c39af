import numpy as np
import pandas as pd
import pytest
from samples import PUZZLE, SEVERAL, SOLUTION, digits, solutions_of

import sudoku_batch


def test_generate_agrees_with_the_command_line(command_line):
    expected = command_line(
        "generate", "-n", 50, "--seed", 7, "--clues", "24..30", "--symmetry", "mirror"
    )
    assert sudoku_batch.generate(50, seed=7, clues=(24, 30), symmetry="mirror") == expected
    with pytest.raises(ValueError, match="17"):
        sudoku_batch.generate(1, clues=16)
    with pytest.raises(RuntimeError, match="no progress"):
        sudoku_batch.generate(1, min_guesses=100_000, patience=0.1)
    with pytest.raises(RuntimeError, match="widen the range"):
        sudoku_batch.generate(1, rating=11.9, patience=0.1)


def test_augment_agrees_with_the_command_line(command_line, tmp_path):
    made = sudoku_batch.generate(100, seed=1)
    pd.DataFrame(made).to_csv(tmp_path / "in.csv", index=False)
    expected = command_line("augment", tmp_path / "in.csv", "--copies", 47, "--seed", 3)
    variants = sudoku_batch.augment(made["puzzle"], 47, answers=made["solution"], seed=3)
    assert variants == (expected["puzzle"], expected["solution"])


def test_variants_share_their_canonical_form():
    puzzles = pd.Series([*sudoku_batch.generate(30, seed=1)["puzzle"], "oops"])
    forms = sudoku_batch.canonical(sudoku_batch.augment(puzzles, 5))
    assert forms.equals(sudoku_batch.canonical(puzzles).repeat(5))
    assert (forms.nunique(), forms.isna().sum()) == (30, 5)


def test_generated_puzzles_have_their_one_solution_in_either_form():
    made, arrays = (
        sudoku_batch.generate(3, seed=2, clues=30, arrays=flag) for flag in (False, True)
    )
    assert [list(solutions_of(puzzle)) for puzzle in made["puzzle"]] == [
        [each] for each in made["solution"]
    ]
    assert all(np.array_equal(arrays[name], digits(*made[name])) for name in made)
    assert sudoku_batch.generate(0) == {"puzzle": [], "solution": []}


def test_generates_by_difficulty_or_rating(command_line):
    made = sudoku_batch.generate(4, seed=1, difficulty="medium")
    assert (
        made["puzzle"]
        == command_line("generate", "-n", 4, "--seed", 1, "--difficulty", "medium")["puzzle"]
    )
    assert made["difficulty"] == ["medium"] * 4
    ratings = sudoku_batch.rate(sudoku_batch.generate(4, seed=1, rating=(3.0, 4.2))["puzzle"])["er"]
    assert all(3.0 <= rating <= 4.2 for rating in ratings)
    with pytest.raises(ValueError, match="easy, medium"):
        sudoku_batch.generate(1, difficulty="fiendish")


def test_minimize_keeps_the_solution_and_leaves_no_clue_to_spare():
    made = sudoku_batch.minimize([PUZZLE, SEVERAL, "oops"], seed=1)
    minimal = made["puzzle"][0]
    assert made["puzzle"][1:] == [SEVERAL, "oops"]
    assert made["removed"] == [minimal.count(".") - PUZZLE.count("."), None, None]
    assert all(cell in (".", given) for cell, given in zip(minimal, PUZZLE, strict=True))
    fewer = [minimal[:at] + "." + minimal[at + 1 :] for at in range(81) if minimal[at] != "."]
    statuses = sudoku_batch.solve([minimal, *fewer], backend="reference").status
    assert statuses == ["solved"] + ["multiple"] * len(fewer)
    assert np.array_equal(sudoku_batch.minimize(digits(PUZZLE), seed=1)["puzzle"], digits(minimal))


def test_minimize_agrees_with_the_command_line(command_line, tmp_path):
    (tmp_path / "in.csv").write_text("puzzle\n" + f"{SOLUTION}\n" * 5)
    expected = command_line("minimize", tmp_path / "in.csv", "--seed", 4, "--symmetry", "rotate180")
    made = sudoku_batch.minimize([SOLUTION] * 5, seed=4, symmetry="rotate180")["puzzle"]
    assert made == expected["puzzle"]
    assert all(
        (cell == ".") == (opposite == ".")
        for cell, opposite in zip(made[0], made[0][::-1], strict=True)
    )
