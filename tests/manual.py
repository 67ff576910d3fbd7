"""Running the docs' examples as a reader would, in a folder that has `examples/`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    """Those on the example files. The README's first one installs too, and is left out."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if "examples/" in line and "pip install" not in line]


def run_examples(page, folder, replacements=None):
    """Each program must print something, and each command succeed."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": folder, "env": os.environ | {"PATH": path, "NO_PROXY": "127.0.0.1"}}
    examples = [(True, program) for program in blocks(page, "python")]
    examples += [(False, command) for command in commands(page)]
    assert examples
    for is_python, text in examples:
        for old, new in (replacements or {}).items():
            text = text.replace(old, new)
        command = [sys.executable, "-c", text] if is_python else text
        done = subprocess.run(command, shell=not is_python, capture_output=True, **options)
        assert done.returncode == 0, (text, done.stderr)
        assert done.stdout or not is_python, text
