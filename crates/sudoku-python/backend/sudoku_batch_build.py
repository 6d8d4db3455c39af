"""maturin's build backend, with the `sudoku-batch` command added to the wheel.

maturin packs either an extension module or a binary, but it takes any script from a data folder.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin
from maturin import *  # noqa: F403 (the hooks that need no change)

# maturin finds this folder by the module's name.
DATA = Path("sudoku_batch._native.data")
Settings = Mapping[str, Any] | None


@contextmanager
def _command_in_data(settings: Settings) -> Iterator[None]:
    """Builds the command for the extension's profile and target."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    chosen, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))
    build = ["cargo", "build", "--package", "sudoku-batch", "--bin", "sudoku-batch"]
    build += [f"--{name}={value}" for name, value in vars(chosen).items() if value]
    messages = subprocess.check_output([*build, "--message-format=json-render-diagnostics"])
    [command] = filter(None, (json.loads(line).get("executable") for line in messages.splitlines()))
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(command, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(  # type: ignore[no-redef]
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _command_in_data(config_settings):
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(  # type: ignore[no-redef]
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _command_in_data(config_settings):
        return maturin.build_editable(wheel_directory, config_settings, metadata_directory)
