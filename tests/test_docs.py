import re

import pytest
from manual import PAGES, ROOT, blocks, commands, run_examples

from keygist.models.registry import METHODS
from keygist.training.tasks import fits_in_one_go, task_module

NEED_SERVICES = ("server.md", "clusters.md")  # test_server.py and test_dask.py run theirs
WITH_EXAMPLES = [
    page
    for page in PAGES
    if page.name not in NEED_SERVICES and (blocks(page, "python") or commands(page))
]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


def test_every_link_has_its_file_and_heading():
    for page in PAGES:
        links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = page.parent / (name or page.name)
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                anchors = [
                    re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings
                ]
                assert anchor in anchors, (page.name, name, anchor)


def settings_rows(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8").split("## Settings")[1]
    lines = [line.replace("`", "") for line in text.splitlines() if line[:3] == "| `"]
    return [[cell.strip(" *") for cell in line.split("|")[1:5]] for line in lines]


@pytest.mark.parametrize(("column", "preset"), list(enumerate(["cpu", "fine-tune", "paper"], 1)))
def test_the_networks_tables_have_every_presets_values(column, preset):
    def written(page):
        return {row[0]: row[column] or row[1] for row in settings_rows(page)}

    resolve = task_module("copyrnn").resolve_settings
    assert resolve(preset, {}, None).keys() == written("training.md").keys()
    assert resolve(preset, {}, None) == resolve("cpu", written("training.md"), None)

    for method in ("mlm-crf",) if preset == "paper" else ("mlm-crf", "gist"):
        resolve = task_module(method).resolve_settings
        actual = resolve(preset, {}, None)
        shared = {name: value for name, value in written("training.md").items() if name in actual}
        assert (shared | written(f"{method}.md")).keys() == actual.keys()
        assert actual == resolve("cpu", shared | written(f"{method}.md"), None)


@pytest.mark.parametrize("method", list(filter(fits_in_one_go, METHODS)))
def test_the_baselines_table_has_every_default(method):
    rows = settings_rows("baselines.md")
    written = {row[0]: float(row[2]) for row in rows if method in row[1].split()}
    assert written == task_module(method).resolve_settings(None, {}, None)
