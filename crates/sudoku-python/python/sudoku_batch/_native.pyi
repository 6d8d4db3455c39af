from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, final

from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]
_Options: TypeAlias = dict[str, object]
_Counts: TypeAlias = tuple[int | None, int | None] | None
_Ratings: TypeAlias = tuple[float | None, float | None] | None
# An (n, 81) array if the puzzles came in one.
_Grids: TypeAlias = Column | NDArray[Any]
_Json: TypeAlias = str

VERSION: str

@final
class Column:
    @staticmethod
    def of_grids(data: object) -> Column: ...
    @staticmethod
    def of_anything(data: object) -> Column: ...
    @property
    def has_lists(self) -> bool: ...
    def __len__(self) -> int: ...
    def with_zeros_missing(self) -> Column: ...
    def or_zero(self) -> Column: ...
    def to_list(self) -> list[Any]: ...
    def to_numpy(self) -> NDArray[Any]: ...
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...

@final
class Dataset:
    @staticmethod
    def of_files(paths: Sequence[_Path], options: _Options, rewindable: bool) -> Dataset: ...
    @staticmethod
    def of_arrow(table: object, options: _Options) -> Dataset: ...
    @staticmethod
    def of_columns(columns: list[tuple[str, Column]], options: _Options) -> Dataset: ...
    @staticmethod
    def of_puzzles(puzzles: Column, answers: Column | None, needs_answers: bool) -> Dataset: ...
    @staticmethod
    def of_pencilmarks(text: str) -> Dataset | None: ...
    @property
    def layout(self) -> str: ...
    @property
    def declared_rows(self) -> int | None: ...
    @property
    def needs_answers(self) -> bool: ...

@final
class Output:
    @staticmethod
    def file(
        path: _Path,
        threads: int | None,
        format: str | None = None,
        blank: str | None = None,
        only: str | None = None,
    ) -> Output: ...
    @staticmethod
    def memory(wanted: Literal["added", "rows", "puzzles", "dataset"]) -> Output: ...
    @staticmethod
    def finish_files(outputs: list[Output]) -> None: ...
    def finish(self) -> dict[str, Column]: ...
    def __enter__(self) -> Output: ...
    def __exit__(self, _type: object, _error: object, _traceback: object) -> None: ...

def grids_like(grids: Column, puzzles: Column | None, may_be_missing: bool) -> _Grids: ...
def has_grid(text: str) -> bool: ...
def solve_one(
    puzzle: str, answer: str | None, limit: int, backend: str
) -> tuple[str | None, str, int]: ...
def solve_few(
    items: list[Any], limit: int, backend: str
) -> tuple[list[str | None], list[str], list[int]] | None: ...
def score_one(
    puzzle: str, reply: str | None
) -> tuple[
    str, str | None, int, int, str | None, float | None, float | None, tuple[float, float] | None
]: ...
def solve(
    puzzles: Column,
    answers: Column | None,
    needs_answers: bool,
    limit: int,
    backend: str,
    threads: int | None,
) -> tuple[_Grids, Column, Column]: ...
def canonical(grids: Column, threads: int | None) -> _Grids: ...
def augment(grids: Column, copies: int, seed: int, threads: int | None) -> _Grids: ...
def search(
    input: Dataset,
    output: Output,
    count: int | None,
    list: int | None,
    backend: str,
    threads: int | None,
) -> _Json: ...
def check(input: Dataset, max_problems: int, threads: int | None) -> _Json: ...
def score(input: Dataset, output: Output, threads: int | None) -> _Json: ...
def rate(input: Dataset, output: Output, max: float | None, threads: int | None) -> _Json: ...
def explain(
    input: Dataset, output: Output, steps: int | None, givens: str | None, threads: int | None
) -> _Json: ...
def minimize(
    input: Dataset, output: Output, seed: int, symmetry: str, threads: int | None
) -> _Json: ...
def generate(
    output: Output,
    count: int,
    seed: int,
    clues: _Counts,
    symmetry: str,
    min_guesses: int,
    difficulty: str | None,
    rating: _Ratings,
    patience: float,
    threads: int | None,
) -> _Json: ...
def dedupe(
    input: Dataset,
    output: Output,
    removed: Output | None,
    against: Dataset | None,
    exact: bool,
    threads: int | None,
) -> _Json: ...
def select(
    input: Dataset,
    output: Output,
    threads: int | None,
    *,
    rest: Output | None = None,
    statuses: list[str] = ...,
    verdicts: list[str] = ...,
    difficulties: list[str] = ...,
    clues: _Counts = None,
    guesses: _Counts = None,
    rating: _Ratings = None,
    conditions: list[str] = ...,
    sample: tuple[float, int, str | None] | None = None,
) -> _Json: ...
