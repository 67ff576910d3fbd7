import re

import pytest
from conftest import ROOT

from keygist.training.copyrnn.task import resolve_settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(python_examples, PAGES)), ids=lambda page: page.name)
def test_python_examples_run_and_print(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for example in python_examples(page):
        exec(example, {})
        assert capsys.readouterr().out


def test_the_settings_table_has_every_presets_values():
    text = (ROOT / "docs" / "training.md").read_text(encoding="utf-8").split("## Settings")[1]
    rows = [
        line.replace("`", "").split("|")[1:5] for line in text.splitlines() if line[:3] == "| `"
    ]
    for column, preset in enumerate(["cpu", "fine-tune", "paper"], 1):
        written = {row[0].strip(" *"): row[column].strip() or row[1].strip() for row in rows}
        assert resolve_settings(preset, {}, None).keys() == written.keys()
        assert resolve_settings(preset, {}, None) == resolve_settings("cpu", written, None)
