"""Tells the caller what the command line would print beside its rows."""

from __future__ import annotations

import warnings
from typing import Any

Report = dict[str, Any]


def warn_of_problems(report: Report, stacklevel: int, excused: int = 0) -> None:
    """Warns unless the only problems are the `excused` ones, which the caller can see anyway."""
    count = report["problem_count"]
    if count > excused:
        lines = ["{file}:{line}: {status}: {cause}".format(**each) for each in report["problems"]]
        if count > len(lines):
            lines.append(f"and {count - len(lines)} more; `check` lists them")
        warnings.warn("\n".join(lines), stacklevel=stacklevel + 1)


def warn_of_reading(report: Report, declared_rows: int | None, stacklevel: int) -> None:
    rows, restored = report["rows"], report["restored_zeros"]
    if declared_rows not in (None, rows):
        message = f"the count line says {declared_rows} rows, but the file has {rows}"
        warnings.warn(message, stacklevel=stacklevel + 1)
    if restored:
        message = f"{restored} of the puzzles had lost their leading zeros, which were put back"
        warnings.warn(message, stacklevel=stacklevel + 1)
