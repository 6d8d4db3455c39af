"""Works on whole datasets, in files or in tables."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import (
    Counts,
    Difficulty,
    Ratings,
    at_least,
    bounds,
    checked_threads,
    names,
    seed_or_random,
)
from ._containers import as_dict, take
from ._inputs import NamedAnswers, Path, ReadOptions, open_dataset, paths_in
from ._native import Dataset, Output
from ._reports import Report, warn_of_problems, warn_of_reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

Format = Literal["csv", "tsv", "jsonl", "json", "parquet", "npy", "npz", "lines", "grid", "html"]


def read(
    path: Path | Iterable[Path],
    *,
    arrays: bool = False,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Read files or folders, in any format and layout that the command line reads.

    Returns lists by column name, ready for `solve` or a DataFrame: "puzzle", then "solution" if the
    file stores answers, then the others. A malformed puzzle keeps its text. With `arrays` they are
    NumPy arrays, with those two shaped (n, 81).

    `column` and `answers` choose columns by name, or by number from 1. The other options are
    `source`, `delimiter`, `header`, `pairs`, `plus_one`, `sniff` and `file_column`.
    """
    paths = [path] if isinstance(path, (str, os.PathLike)) else list(path)
    dataset, output = Dataset.of_files(paths, dict(options), False), Output.memory("dataset")
    report = json.loads(_native.select(dataset, output, checked_threads(threads)))
    _warn(report, dataset, excused=report["statuses"]["malformed"])
    return _as_dataset(output, dataset, arrays)


def write(
    data: Any,
    path: Path,
    *,
    format: Format | None = None,
    blank: str | None = None,
    only: str | None = None,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> None:
    """Write a table, a column of puzzles or other files to `path`, whole or not at all.

    Args:
        format: By default, the one that the name ends in. `.gz` and `.zst` compress.
        blank: Write every grid as 81 characters, with this for an empty cell.
        only: The column of grids to write, in a format that holds only one.
        options: As for `read`.
    """
    dataset, threads = open_dataset(data, options), checked_threads(threads)
    with Output.file(path, threads, format, blank, only) as output:
        _warn(json.loads(_native.select(dataset, output, threads)), dataset)
        Output.finish_files([output])


def check(
    data: Any,
    *,
    max_problems: int = 100,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Report:
    """Audit files, a table or a column of puzzles. The options are those of `read`.

    Returns what `check --report` writes, as a dict. All is well if its "problem_count" is 0.
    """
    dataset, most = open_dataset(data, options), at_least(0, "max_problems", max_problems)
    report = json.loads(_native.check(dataset, most, checked_threads(threads)))
    warn_of_reading(report, dataset.declared_rows, stacklevel=2)
    return {"layout": dataset.layout, **report}


def dedupe(
    data: Any,
    *,
    against: Any = None,
    against_column: str | int | None = None,
    exact: bool = False,
    output: Path | None = None,
    removed: Path | bool = False,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Any:
    """Drop each row whose puzzle is a shuffled copy of an earlier one. Malformed rows are kept.

    Returns the other rows, in the kind of table that came in or, from files, as `read` does.

    Args:
        against: Also drop rows equivalent to any in these files, this table or this column.
        exact: Compare the cells only.
        output: Write the rows here, and return the report.
        removed: A file for the dropped rows, or True to return a pair: kept and dropped.
        options: As for `read`.
    """
    dataset, threads, other = open_dataset(data, options), checked_threads(threads), None
    if against is not None:
        other = open_dataset(against, {"column": against_column}, ignores_answers=True)

    def job(kept: Output, dropped: Output | None) -> Any:
        return json.loads(_native.dedupe(dataset, kept, dropped, other, exact, threads))

    return _divide(data, dataset, job, output, removed, threads)


def select(
    data: Any,
    *,
    status: str | Iterable[str] | None = None,
    verdict: str | Iterable[str] | None = None,
    clues: Counts | None = None,
    guesses: Counts | None = None,
    difficulty: Difficulty | Iterable[Difficulty] | None = None,
    rating: Ratings | None = None,
    where: str | Iterable[str] | None = None,
    sample: int | float | None = None,
    stratify: str | None = None,
    seed: int | None = None,
    output: Path | None = None,
    rest: Path | bool = False,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Any:
    """Choose the rows that pass every filter, or a random sample of those, in input order.

    Returns them in the kind of table that came in or, from files, as `read` does.

    Args:
        status, verdict, difficulty: One name, or several of which a row must have one.
        clues, guesses, rating: One value, or the least and the most. None leaves an end open.
        where: Comparisons of a column with a value, such as "rating>=50".
        sample: A number of rows or, as a float from 0 to 1, a share.
        stratify: A column, "clues" or "difficulty". Each of its values gets its share.
        output: Write the rows here, and return the report.
        rest: A file for the other rows, or True to return a pair: chosen and rest.
        options: As for `read`.
    """
    if sample is None and stratify is not None:
        raise ValueError("stratify needs a sample")
    if sample is not None and (sample < 0 or (sample > 1 and not hasattr(sample, "__index__"))):
        raise ValueError(f"sample must be a whole number of rows or a share up to 1, not {sample}")
    dataset = open_dataset(data, options, rewindable=sample is not None)
    threads = checked_threads(threads)

    def job(chosen: Output, others: Output | None) -> Report:
        text = _native.select(
            dataset,
            chosen,
            threads,
            rest=others,
            statuses=names("status", status),
            verdicts=names("verdict", verdict),
            difficulties=names("difficulty", difficulty),
            clues=bounds("clues", clues),
            guesses=bounds("guesses", guesses),
            rating=bounds("rating", rating),
            conditions=names("where", where),
            sample=None if sample is None else (sample, seed_or_random(seed), stratify),
        )
        report: Report = json.loads(text)
        if isinstance(sample, int) and sample > report["passed"]:
            message = f"sample asks for {sample} rows, but only {report['passed']} passed"
            warnings.warn(message, stacklevel=4)
        return report

    # A filter by status has said what is to become of malformed rows.
    return _divide(data, dataset, job, output, rest, threads, status is not None)


def _divide(
    data: Any,
    dataset: Dataset,
    job: Callable[[Output, Output | None], Report],
    output: Path | None,
    second: Path | bool,
    threads: int | None,
    excuses_malformed: bool = False,
) -> Any:
    """Runs a job that sends each row to one of two outputs. One with no path is in memory."""
    paths = [output, None if isinstance(second, bool) else second][: 1 if second is False else 2]
    if output is not None and second is True:
        raise ValueError("with an output file, name a file for the other rows too")
    if len({path and os.path.realpath(path) for path in paths}) < len(paths) and output:
        raise ValueError(f"both outputs are {output}")
    is_from_files = paths_in(data) is not None
    with ExitStack() as stack:
        outputs = [
            Output.memory("dataset" if is_from_files else "rows")
            if path is None
            else stack.enter_context(Output.file(path, threads))
            for path in paths
        ]
        report = job(outputs[0], outputs[1] if len(outputs) > 1 else None)
        excused = report["statuses"]["malformed"] if excuses_malformed else 0
        _warn(report, dataset, excused, stacklevel=4)
        Output.finish_files(outputs)
    parts = [
        _as_dataset(part, dataset) if is_from_files else take(data, part.finish()["row"].to_numpy())
        for part, path in zip(outputs, paths, strict=True)
        if path is None
    ]
    return report if output is not None else tuple(parts) if second is True else parts[0]


def _warn(report: Report, dataset: Dataset, excused: int = 0, stacklevel: int = 3) -> None:
    warn_of_problems(report, stacklevel, excused)
    warn_of_reading(report, dataset.declared_rows, stacklevel)


def _as_dataset(output: Output, dataset: Dataset, arrays: bool = False) -> dict[str, Any]:
    columns = as_dict(output.finish(), arrays)
    return NamedAnswers(columns) if dataset.needs_answers else columns
