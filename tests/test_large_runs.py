"""Workers and resuming, with real kills."""

import os
import subprocess
import sys
from itertools import count, islice

import psutil
import pytest
from processes import KEYGIST, running, size_of, wait_until
from toy import toy_records, write_jsonl

import keygist
from keygist.models import workers

QUIET = {"stderr": subprocess.PIPE, "text": True}
RECORDS = toy_records(1500, seed=3)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("large") / "in.jsonl", RECORDS)


@pytest.fixture(scope="module")
def expected(source):
    keygist.predict_files(source, source.with_name("out.jsonl"))
    return source.with_name("out.jsonl").read_bytes()


def command(source, out, *options):
    return [*KEYGIST, "predict", str(source), "-o", str(out), *map(str, options)]


def journal_passes(out, size):
    wait_until(lambda: size_of(out.with_name(out.name + ".resume")) > size)


def test_workers_give_the_same_bytes_and_outlive_one_of_their_own(source, expected, tmp_path):
    out = tmp_path / "out.jsonl"
    with running(*command(source, out, "--workers", 2), **QUIET) as process:
        journal_passes(out, 20_000)
        process.children()[-1].kill()
        assert process.wait(120) == 0
    assert out.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [out]


def test_spawned_workers_give_the_same(model, monkeypatch):
    monkeypatch.setattr(workers, "_START", "spawn")
    options = {"top": 2, "exclude": ["telescope"]}
    found = model.predict_many(RECORDS[:70], workers=2, **options)
    assert list(found) == list(model.predict_many(RECORDS[:70], **options))


def test_workers_read_only_a_little_ahead(model):
    numbers = count()
    results = model.predict_many((f"Soil erosion {n}" for n in numbers), workers=2)
    assert len(list(islice(results, 100))) == 100
    results.close()
    assert next(numbers) < 500


def test_workers_report_bad_records_as_one_process_does(run, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [*RECORDS[:40], {"title": 3}, *RECORDS[:40]])
    for strict in ([], ["--strict"]):
        assert run("predict", path, *strict, "--workers", 2) == run("predict", path, *strict)


def test_a_run_that_is_killed_again_and_again_loses_and_doubles_nothing(source, expected, tmp_path):
    out = tmp_path / "out.jsonl"
    for size, count_of_workers in ((100, 1), (30_000, 2), (90_000, 1)):
        options = "--resume", "--workers", count_of_workers
        with running(*command(source, out, *options), **QUIET) as process:
            journal_passes(out, size)
            children = process.children()
            process.kill()
            wait_until(lambda own=children: not any(map(is_working, own)))
        assert not out.exists()
    done = subprocess.run(command(source, out, "--resume"), check=True, **QUIET)
    assert "resuming after" in done.stderr
    assert out.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [out]


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def stopped(source, tmp_path):
    """The output of a run on a disk that fills: past a size, the system refuses every write."""
    resource, out = pytest.importorskip("resource"), tmp_path / "out.jsonl"
    out.write_text("earlier results")
    done = subprocess.run(
        command(source, out, "--resume"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_001, 100_001)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        **QUIET,
    )
    assert done.returncode == 1
    assert "out.jsonl: cannot write" in done.stderr
    assert "Traceback" not in done.stderr
    assert out.read_text() == "earlier results"
    return out


def test_a_run_goes_on_after_a_full_disk_and_a_torn_line(source, expected, stopped, run):
    journal = stopped.with_name("out.jsonl.resume")
    journal.write_bytes(journal.read_bytes()[:-7])
    status, _, err = run("predict", source, "-o", stopped, "--resume")
    assert (status, stopped.read_bytes()) == (0, expected)
    assert "resuming after" in err


def test_resuming_refuses_other_options_and_notices_other_records(source, stopped, run, fails):
    assert "another top" in fails("predict", source, "-o", stopped, "--resume", "--top", 1)
    changed = write_jsonl(stopped.with_name("changed.jsonl"), RECORDS[:5] + RECORDS[6:20])
    assert "resuming after 5 " in run("predict", changed, "-o", stopped, "--resume").err
    assert stopped.read_text() == run("predict", changed, "--format", "jsonl").out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks the workers")
def test_workers_share_the_models_pages(model):
    before = set(psutil.Process().children())
    results = model.predict_many(RECORDS, workers=2)
    next(results)
    started = set(psutil.Process().children()) - before
    assert len(started) == 2
    for memory in (worker.memory_full_info() for worker in started):
        assert memory.uss < memory.rss / 2
    results.close()
