"""Checks the arguments that mean the same in every function."""

from __future__ import annotations

import operator
import secrets
from collections.abc import Iterable
from typing import Literal, TypeVar

Symmetry = Literal["none", "rotate180", "rotate90", "mirror", "diagonal"]
Difficulty = Literal["easy", "medium", "hard", "expert", "extreme"]
Limit = int | Literal["all"]
# One value, or the least and the most. Both are included, and None leaves an end open.
Counts = int | tuple[int | None, int | None]
Ratings = float | tuple[float | None, float | None]

_Number = TypeVar("_Number", bound=float)
_ALL = 2**64 - 1


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else seed


def checked_threads(threads: int | None) -> int | None:
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads must be from 1 to 1024, or None, not {threads}")
    return threads


def at_least(least: int, keyword: str, number: int) -> int:
    if operator.index(number) < least:
        raise ValueError(f"{keyword} must be at least {least}, not {number}")
    return number


def checked_limit(keyword: str, limit: Limit) -> int:
    if limit == "all":
        return _ALL
    if isinstance(limit, (bool, str)):
        raise TypeError(f'{keyword} must be a number of solutions or "all", not {limit!r}')
    return min(at_least(1, keyword, limit), _ALL)


def bounds(
    keyword: str, value: _Number | tuple[_Number | None, _Number | None] | None
) -> tuple[_Number | None, _Number | None] | None:
    if value is None:
        return None
    least, most = value if isinstance(value, (tuple, list)) else (value, value)
    if least is not None and most is not None and least > most:
        raise ValueError(f"{keyword}={value} is empty: put the smaller number first")
    return least, most


def names(keyword: str, value: str | Iterable[str] | None) -> list[str]:
    if value is None:
        return []
    listed = [value] if isinstance(value, str) else list(value)
    if not listed:
        raise ValueError(f"{keyword} is empty; to have no such filter, pass None")
    return listed
