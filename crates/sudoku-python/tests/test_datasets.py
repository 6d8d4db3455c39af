import gzip

import pandas as pd
import pytest

import sudoku_batch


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


def test_generate_agrees_with_the_command_line(command_line):
    expected = command_line(
        "generate", "-n", 50, "--seed", 7, "--clues", "24..30", "--symmetry", "mirror"
    )
    assert sudoku_batch.generate(50, seed=7, clues=(24, 30), symmetry="mirror") == expected
    with pytest.raises(ValueError, match="17"):
        sudoku_batch.generate(1, clues=16)
    with pytest.raises(RuntimeError, match="no progress"):
        sudoku_batch.generate(1, min_guesses=100_000, patience=0.1)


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
