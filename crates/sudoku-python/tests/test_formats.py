"""pyarrow, Polars, NumPy and `json` read what the command writes, and it reads what they write."""

import csv
import datetime
import decimal
import io
import json
import subprocess
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = (Path(__file__).parents[3] / "datasets" / "minimal.csv").read_text().splitlines()[1:301]
PUZZLES = [row[:81] for row in ROWS]
SOLUTIONS = [row[82:163] for row in ROWS]


def digits(grids):
    return np.array([[int(cell) for cell in grid.replace(".", "0")] for grid in grids])


BOARDS, SOLVED = digits(PUZZLES), digits(SOLUTIONS)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, code=0, stdin=b""):
    ran = subprocess.run(["sudoku-batch", *arguments.split()], input=stdin, capture_output=True)
    assert ran.returncode == code, ran.stderr.decode()
    return ran


def solve(arguments, code=0, stdin=b""):
    header, *rows = csv.reader(io.StringIO(run(f"solve {arguments}", code, stdin).stdout.decode()))
    return {name: values for name, *values in zip(header, *rows, strict=True)}


def refusal(arguments):
    return run(arguments, code=2).stderr.decode()


def assert_variants(puzzles, solutions):
    """Each solution solves its puzzle, which has the clues of one of ours but is a new one."""
    puzzles, solutions = np.reshape(puzzles, (-1, 81)), np.reshape(solutions, (-1, 81))
    assert ((puzzles == 0) | (puzzles == solutions)).all()
    assert (np.sort(solutions.reshape(-1, 9)) == np.arange(1, 10)).all()
    assert ((puzzles > 0).sum(axis=1) == (BOARDS > 0).sum(axis=1)).all()
    assert not (puzzles == BOARDS).all(axis=1).any()


def as_strings(kind):
    return lambda grids: pa.array(grids, pa.string()).cast(kind)


def as_lists(kind, shape=(-1, 81)):
    return lambda grids: pa.array(digits(grids).reshape(shape).tolist(), kind)


GRID_COLUMNS = {
    "string": as_strings(pa.string()),
    "large string": as_strings(pa.large_string()),
    "string view": as_strings(pa.string_view()),
    "binary": as_strings(pa.binary()),
    "dictionary": lambda grids: pa.array(grids).dictionary_encode(),
    "list": as_lists(pa.list_(pa.int64())),
    "large list": as_lists(pa.large_list(pa.uint8())),
    "floats": as_lists(pa.list_(pa.float32())),
    "fixed list": as_lists(pa.list_(pa.int8(), 81)),
    "nested list": as_lists(pa.list_(pa.list_(pa.int32())), (-1, 9, 9)),
    "rows of text": lambda grids: pa.array(
        [[grid[at : at + 9] for at in range(0, 81, 9)] for grid in grids]
    ),
}


def to_digits(column):
    values = column.to_pylist()
    if isinstance(values[0], bytes):
        return digits(value.decode() for value in values)
    return digits(map("".join, values)) if isinstance(values[0][0], str) else np.array(values)


@pytest.mark.parametrize("kind", GRID_COLUMNS)
def test_every_kind_of_grid_column_is_read_and_kept(kind):
    column = GRID_COLUMNS[kind]
    table = pa.table({"answer": column(SOLUTIONS), "id": range(300), "board": column(PUZZLES)})
    pq.write_table(table, "in.parquet", row_group_size=70)
    table = pq.read_table("in.parquet")
    solved = solve("in.parquet")
    assert (solved["puzzle"], solved["solution"]) == (PUZZLES, SOLUTIONS)

    run("select in.parquet --where id>=100 -o out.parquet")
    kept = pq.read_table("out.parquet")
    assert kept.schema == table.schema
    assert kept.to_pylist() == table[100:].to_pylist()

    run("augment in.parquet --copies 1 --seed 1 -o out.parquet")
    variants = pq.read_table("out.parquet")
    assert variants.schema == table.schema
    assert_variants(to_digits(variants["board"]), to_digits(variants["answer"]))


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd", "gzip"])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_every_codec_and_page_version_is_read_from_a_pipe(compression, version):
    table = pa.table({"puzzle": [*PUZZLES, None], "cells": [*SOLVED.tolist(), None]})
    options = {"data_page_version": version, "data_page_size": 500, "write_batch_size": 7}
    pq.write_table(table, "in.parquet", compression=compression, **options)
    solved = solve("", code=1, stdin=Path("in.parquet").read_bytes())
    assert solved["solution"] == [*SOLUTIONS, ""]
    assert solved["status"] == ["solved"] * 300 + ["malformed"]


@pytest.mark.parametrize("encoding", ["DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_the_counts_in_delta_pages_are_not_believed(encoding, version):
    options = {"compression": "none", "use_dictionary": False, "data_page_version": version}
    pq.write_table(
        pa.table({"puzzle": sorted(PUZZLES)}), "in.parquet", column_encoding=encoding, **options
    )
    assert solve("in.parquet")["puzzle"] == sorted(PUZZLES)

    # Blocks of 128 values in 4 parts, and 300 values in all, which become 2**56.
    before, header, after = Path("in.parquet").read_bytes().rpartition(b"\x80\x01\x04\xac\x02")
    Path("in.parquet").write_bytes(before + header[:3] + b"\x80" * 8 + b"\x01" + after[7:])
    assert "claims more values" in refusal("solve in.parquet")


def test_another_codec_is_named():
    pq.write_table(pa.table({"puzzle": PUZZLES}), "in.parquet", compression="brotli")
    assert "compressed with BROTLI" in refusal("solve in.parquet")


def test_other_columns_keep_their_types_and_are_shown_as_text():
    noon = datetime.datetime(2024, 5, 6, 12, tzinfo=datetime.timezone.utc)
    others = {
        "small": (pa.array([-3], pa.int8()), -3),
        "large": (pa.array([2**64 - 1], pa.uint64()), 2**64 - 1),
        "single": (pa.array([0.1], pa.float32()), 0.1),
        "flag": (pa.array([True]), True),
        "nothing": (pa.array([None], pa.int32()), None),
        "day": (pa.array([noon.date()]), "2024-05-06"),
        "time": (pa.array([noon], pa.timestamp("us", "Europe/Paris")), "2024-05-06T12:00:00Z"),
        "price": (pa.array([decimal.Decimal("1.25")]), 1.25),
        "level": (pa.array(["héllo"]).dictionary_encode(), "héllo"),
        "tags": (pa.array([["a", "b"]]), ["a", "b"]),
        "meta": (pa.array([{"by": "x", "n": 2}]), {"by": "x", "n": 2}),
    }
    table = pa.table({"puzzle": PUZZLES[:1]} | {name: array for name, (array, _) in others.items()})
    pq.write_table(table, "in.parquet")
    run("solve in.parquet -o out.parquet")
    assert pq.read_table("out.parquet").select(list(others)) == table.select(list(others))
    record = json.loads(run("solve in.parquet --format jsonl").stdout)
    assert {name: record[name] for name in others} == {
        name: shown for name, (_, shown) in others.items()
    }


def test_polars_in_both_directions():
    frame = pl.DataFrame(
        {
            "quizzes": [puzzle.replace(".", "0") for puzzle in PUZZLES],
            "solutions": SOLVED.astype(np.uint8),
            "level": pl.Series(["easy", "hard"] * 150, dtype=pl.Categorical),
        }
    )
    frame.write_parquet("in.parquet")
    run("dedupe in.parquet -o out.parquet")
    assert pl.read_parquet("out.parquet").schema == frame.schema
    assert pl.read_parquet("out.parquet").rows() == frame.rows()
    solved = pl.read_parquet(run("solve in.parquet --count 5 --format parquet").stdout)
    assert solved.columns == ["puzzle", "solution", "status", "count", "level"]
    assert (solved["solution"].to_list(), solved["count"].sum()) == (SOLUTIONS, 300)


def test_views_and_dictionaries_inside_other_types():
    level = pa.dictionary(pa.int32(), pa.string())
    kind = pa.struct({"tags": pa.list_(pa.string_view()), "level": level})
    meta = pa.array(
        [{"tags": [f"a rather long tag {row}"], "level": "ab"[row % 2]} for row in range(300)], kind
    )
    pq.write_table(pa.table({"puzzle": PUZZLES, "id": range(300), "meta": meta}), "in.parquet")
    run("select in.parquet --where id>=100 -o out.parquet")
    assert pq.read_schema("out.parquet") == pq.read_schema("in.parquet")
    assert pq.read_table("out.parquet")["meta"].to_pylist() == meta[100:].to_pylist()


def test_a_column_for_each_cell():
    cells = {f"c{cell}": BOARDS[:, cell].astype(np.int16) for cell in range(81)}
    answers = {f"s{cell}": SOLVED[:, cell] for cell in range(81)}
    table = pa.table({"id": np.arange(300) % 7} | cells | answers)
    pq.write_table(table, "in.parquet")
    assert solve("in.parquet")["puzzle"] == PUZZLES
    run("augment in.parquet --copies 1 --seed 1 -o out.parquet")
    variants = pq.read_table("out.parquet")
    assert variants.schema == table.schema
    values = np.array(variants.columns).T
    assert_variants(values[:, 1:82], values[:, 82:])


def test_a_chat_is_read_and_written_as_a_chat():
    def chat(puzzle, solution):
        return [
            {"role": "user", "content": f"Solve this: {puzzle}"},
            {"role": "assistant", "content": f"It is <answer>{solution}</answer>"},
        ]

    chats = [chat(*pair) for pair in zip(PUZZLES, SOLUTIONS[:-1] + SOLUTIONS[:1], strict=True)]
    pq.write_table(pa.table({"id": range(300), "messages": chats}), "in.parquet")
    assert solve("in.parquet", code=1)["status"] == ["solved"] * 299 + ["mismatch"]
    run("select in.parquet --status solved -o out.parquet")
    assert pq.read_table("out.parquet") == pq.read_table("in.parquet")[:299]

    run("augment in.parquet --copies 1 --seed 1 -o out.parquet")
    variants = pq.read_table("out.parquet")["messages"].to_pylist()
    solved = solve("out.parquet", code=1)
    assert variants[:299] == list(map(chat, solved["puzzle"][:299], solved["solution"]))
    assert not set(solved["puzzle"]) & set(PUZZLES)


def test_json_values_keep_their_types_however_late_they_show():
    records = [
        {
            "puzzle": board,
            "n": 1,
            "x": 1,
            "flag": True,
            "late": None,
            "mixed": 1,
            "meta": {"a": [1]},
            "id": 7,
        }
        for board in BOARDS.tolist()
    ]
    records[-1] |= {"x": 0.5, "late": 3, "mixed": "one", "meta": {"a": [], "b": "c"}, "id": 2**70}
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run("select in.jsonl -o out.parquet")
    first, *_, last = pq.read_table("out.parquet").to_pylist()
    assert first == records[0] | {"mixed": "1", "meta": {"a": [1], "b": None}, "id": "7"}
    assert last == records[-1] | {"id": str(2**70)}
    assert [type(first[name]) for name in ("n", "x", "flag")] == [int, float, bool]

    records = json.loads(run("select out.parquet --format json").stdout)
    assert [record["puzzle"] for record in records] == BOARDS.tolist()


def test_files_whose_types_differ_lose_nothing():
    Path("shards").mkdir()
    first = {
        "puzzle": PUZZLES[:1],
        "n": pa.array([1], pa.int8()),
        "x": [2**60 + 1],
        "y": [1],
        "only": [5],
    }
    second = {"y": ["b"], "x": [0.5], "n": [2**40], "board": BOARDS[1:2].tolist()}
    pq.write_table(pa.table(first), "shards/1.parquet")
    pq.write_table(pa.table(second), "shards/2.parquet")
    run("select shards -o out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {
        "puzzle": PUZZLES[:2],
        "n": [1, 2**40],
        "x": [str(2**60 + 1), "0.5"],
        "y": ["1", "b"],
        "only": [5, None],
    }


@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "<i2", ">u2", ">i4", "<u8", ">i8", "f2", "f4", ">f8"]
)
@pytest.mark.parametrize(
    ("shape", "order"), [((-1, 81), "C"), ((-1, 9, 9), "F"), ((-1, 9, 9, 1), "C")]
)
def test_any_array_is_read_and_keeps_its_type_and_shape(dtype, shape, order):
    boards = np.array(BOARDS.reshape(shape), dtype, order=order)
    np.save("in.npy", boards)
    assert solve("in.npy")["puzzle"] == PUZZLES
    kept = np.load(io.BytesIO(run("select --format npy", stdin=Path("in.npy").read_bytes()).stdout))
    assert kept.dtype == boards.dtype
    np.testing.assert_array_equal(kept, boards)


@pytest.mark.parametrize(
    "array",
    [
        BOARDS[0],
        np.asfortranarray(BOARDS[0].reshape(9, 9)),
        np.array(PUZZLES[:1]),
        np.array(PUZZLES[:1], "S"),
    ]
    + [np.where(BOARDS[:1] == 0, blank, BOARDS[:1]) for blank in (-1, np.nan)],
)
def test_one_board_and_other_ways_to_write_it(array):
    np.save("in.npy", array)
    assert solve("in.npy")["puzzle"] == PUZZLES[:1]


def test_a_row_with_no_grid_has_every_bit_set_and_reads_back_as_missing():
    Path("in.txt").write_text(f"{PUZZLES[0]}\n{PUZZLES[1][:80]}\n11{'.' * 79}\n")
    run("solve in.txt -o out.npy", code=1)
    np.testing.assert_array_equal(np.load("out.npy"), [SOLVED[0], [255] * 81, [255] * 81])
    run("solve in.txt --only puzzle -o in.npy", code=1)
    assert solve("in.npy", code=1)["status"] == ["solved", "malformed", "invalid"]


def test_an_hrm_folder_is_paired_and_stays_plus_one():
    Path("train").mkdir()
    labels = SOLVED + 1
    np.save("train/all__inputs.npy", (BOARDS + 1).astype(np.uint8))
    np.save("train/all__labels.npy", np.concatenate([labels[:-1], labels[:1]]))
    for name in ("group_indices", "puzzle_indices", "puzzle_identifiers"):
        np.save(f"train/all__{name}.npy", np.arange(301))
    Path("train/dataset.json").write_text('{"pad_id": 0, "vocab_size": 11}')
    assert solve("train", code=1)["status"] == ["solved"] * 299 + ["mismatch"]
    assert "plus one" in run("solve train/all__inputs.npy").stderr.decode()
    assert "named like answers" in refusal("solve train/all__labels.npy")

    np.save("train/all__labels.npy", labels)
    run("augment train --copies 1 --seed 1 -o out.npz")
    arrays = np.load("out.npz")
    assert (arrays["inputs"].dtype, arrays["labels"].dtype) == (np.uint8, labels.dtype)
    assert_variants(arrays["inputs"] - 1, arrays["labels"] - 1)


def test_values_that_leave_doubt_need_a_flag():
    no_nines = np.where(BOARDS == 9, 0, BOARDS)
    np.save("in.npy", no_nines + 1)
    assert "--plus-one" in refusal("solve in.npy")
    np.testing.assert_array_equal(digits(solve("in.npy --plus-one", code=1)["puzzle"]), no_nines)
    assert set(solve("in.npy --no-plus-one", code=1)["status"]) == {"invalid"}


def test_a_zero_among_plus_one_values_is_malformed():
    np.save("in.npy", np.concatenate([BOARDS + 1, BOARDS[:1]]))
    assert solve("in.npy", code=1)["status"] == ["solved"] * 300 + ["malformed"]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_has_an_array_for_each_column(save):
    columns = {
        "rating": np.arange(300, dtype=">f4"),
        "puzzles": BOARDS.reshape(-1, 9, 9),
        "source": np.array(["é", "forum"] * 150),
        "is_new": np.arange(300) % 3 == 0,
        "features": np.arange(600).reshape(300, 2),
    }
    save("in.npz", **columns, seed=np.array(7))
    assert '"seed" of shape () passed over' in run("select in.npz -o out.npz").stderr.decode()
    kept = np.load("out.npz")
    assert list(kept) == list(columns)
    for name, array in columns.items():
        np.testing.assert_array_equal(kept[name], array, strict=True)

    run("solve in.npz -o out.npz")
    np.testing.assert_array_equal(np.load("out.npz")["solution"], SOLVED)
    assert set(np.load("out.npz")["status"]) == {"solved"}


def test_a_missing_count_is_nan():
    Path("in.txt").write_text(f"{PUZZLES[0]}\n{PUZZLES[1][:80]}\n")
    run("solve in.txt --count 5 -o out.npz", code=1)
    np.testing.assert_array_equal(np.load("out.npz")["count"], [1, np.nan])


def test_arrays_that_are_no_dataset_are_refused_by_name():
    np.save("objects.npy", np.array(PUZZLES, object))
    assert "pickled" in refusal("solve objects.npy")
    np.save("short.npy", BOARDS[:, :80])
    assert "(300, 80)" in refusal("solve short.npy")
    np.savez("splits.npz", train=BOARDS[:200], test=BOARDS[200:])
    assert "--column" in refusal("solve splits.npz")
    assert solve("splits.npz --column test")["puzzle"] == PUZZLES[200:]


def test_an_output_with_no_rows_loads_and_reads_back():
    np.save("in.npy", BOARDS)
    for name in ("none.npy", "none.npz", "none.parquet"):
        run(f"select in.npy --status multiple -o {name}")
        assert solve(name)["puzzle"] == []
    assert np.load("none.npy").shape == np.load("none.npz")["puzzle"].shape == (0, 81)
    assert pq.read_table("none.parquet").shape == (0, 1)
