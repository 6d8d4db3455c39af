from os import PathLike

import numpy as np
from numpy.typing import NDArray

VERSION: str

class ArrowStrings:
    def __init__(
        self, cells: NDArray[np.uint8], present: NDArray[np.bool_], large: bool
    ) -> None: ...
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...

def status_names() -> list[str]: ...
def to_strings(cells: NDArray[np.uint8], present: NDArray[np.bool_]) -> list[str | None]: ...
def solve(
    puzzles: object,
    answers: object,
    limit: int,
    backend: str,
    threads: int | None,
    solutions: NDArray[np.uint8],
    statuses: NDArray[np.uint8],
    guesses: NDArray[np.uint32],
) -> None: ...
def canonical(
    grids: object, threads: int | None, cells: NDArray[np.uint8], present: NDArray[np.bool_]
) -> None: ...
def augment(
    grids: object,
    copies: int,
    seed: int,
    threads: int | None,
    cells: NDArray[np.uint8],
    present: NDArray[np.bool_],
) -> None: ...
def read(
    path: str | PathLike[str], column: str | None, answers: str | None
) -> tuple[dict[str, list[str | None]], list[str]]: ...
def generate(
    seed: int,
    clues: tuple[int, int] | None,
    symmetry: str,
    min_guesses: int,
    patience: float,
    threads: int | None,
    as_text: bool,
    puzzles: NDArray[np.uint8],
    solutions: NDArray[np.uint8],
) -> None: ...
