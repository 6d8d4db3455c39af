import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

from samples import ROOT

import sudoku_batch


def test_the_examples_in_the_manual_give_what_it_shows(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    manual = ROOT / "docs" / "python.md"
    # A blank line ends an example's output.
    text = re.sub(r"^```.*", "", manual.read_text(), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, manual.name, str(manual), 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.failed == 0 and results.attempted > 20
    assert all(re.search(rf"[`.]{name}\(", text) for name in sudoku_batch.__all__ if name.islower())


def test_the_wheel_installs_the_native_command():
    command = Path(shutil.which("sudoku-batch"))
    assert command.parent == Path(sys.executable).parent
    assert not command.read_bytes().startswith(b"#!")
    version = subprocess.check_output([command, "--version"], text=True)
    assert sudoku_batch.__version__ in version
