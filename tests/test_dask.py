"""A real scheduler and two worker processes, on the loopback address."""

import json
import subprocess
import sys
from contextlib import ExitStack

import dask.dataframe
import pandas
import pytest
from distributed import Client
from manual import ROOT, run_examples
from processes import KEYGIST, free_port, running, size_of, wait_until
from toy import toy_records, write_jsonl

import keygist
from keygist.integrations.dask import add_keyphrases

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RECORDS = [{"title": r["title"], "abstract": r["abstract"]} for r in toy_records(1600, seed=4)]


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder, self.workers = stack, folder, []
        self.address = f"tcp://127.0.0.1:{(port := free_port())}"
        self._start("scheduler", "--port", port)
        self.client = stack.enter_context(Client(self.address, timeout=120, set_as_default=False))

    def _start(self, *arguments):
        silent = {"stderr": subprocess.DEVNULL, "cwd": self._folder}
        return self._stack.enter_context(running(*DASK, *arguments, *LOCAL, **silent))

    def fill(self):
        while len(self.workers) < 2:
            self.workers.append(self._start("worker", self.address, "--nthreads", 1, "--no-nanny"))
        self.client.wait_for_workers(2, timeout=120)

    def kill_a_worker(self):
        self.workers.pop().kill()
        wait_until(lambda: len(self.client.nthreads()) == 1)


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path_factory.mktemp("dask"))


@pytest.fixture
def cluster(started):
    started.fill()
    return started


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    for number in range(4):
        write_jsonl(folder / f"part-{number}.jsonl", RECORDS[400 * number :][:400])
    return folder


@pytest.fixture(scope="module")
def expected(shards, tmp_path_factory):
    out = tmp_path_factory.mktemp("alone") / "out.jsonl"
    keygist.predict_files(shards, out)
    return out.read_bytes()


def test_workers_write_their_own_shards_though_one_is_killed(cluster, shards, expected, tmp_path):
    out = tmp_path / "out"
    with running(*KEYGIST, "predict", shards, "-o", out, "--scheduler", cluster.address) as process:
        wait_until(lambda: any(size_of(path) > 5000 for path in out.glob("*.resume")))
        assert process.poll() is None
        cluster.kill_a_worker()
        assert process.wait(120) == 0
    written = sorted(out.iterdir())
    assert [path.name for path in written] == [path.name for path in sorted(shards.iterdir())]
    assert b"".join(path.read_bytes() for path in written) == expected


def test_one_output_though_a_worker_is_killed(cluster, shards, expected, tmp_path):
    out = tmp_path / "out.jsonl"
    with running(*KEYGIST, "predict", shards, "-o", out, "--scheduler", cluster.address) as process:
        wait_until(lambda: size_of(tmp_path / "out.jsonl.resume") > 5000)
        cluster.kill_a_worker()
        assert process.wait(120) == 0
    assert out.read_bytes() == expected


def test_a_sharded_run_resumes_and_reports_bad_records(cluster, run, tmp_path):
    sources = [write_jsonl(tmp_path / f"{name}.jsonl", RECORDS[:3]) for name in "ab"]
    sources.append(write_jsonl(tmp_path / "c.jsonl", [{"title": 3}, RECORDS[0]]))
    command = "predict", *sources, "-o", tmp_path / "out", "--scheduler", cluster.address
    assert run(*command, "--strict").status == 1
    first = (tmp_path / "out" / "a.jsonl").stat().st_mtime_ns
    status, _, err = run(*command, "--resume")
    assert (status, err.count("c.jsonl:1: field 'title'")) == (1, 1)
    assert (tmp_path / "out" / "a.jsonl").stat().st_mtime_ns == first
    joined = "".join(path.read_text() for path in sorted((tmp_path / "out").iterdir()))
    assert joined == run("predict", *sources, "--format", "jsonl").out


def test_a_column_for_frames_of_json_lines_and_parquet(cluster, model, tmp_path):
    for number in range(3):
        write_jsonl(tmp_path / f"part-{number}.jsonl", RECORDS[10 * number :][:10])
    wanted = [[p.to_dict() for p in own] for own in model.predict_many(RECORDS[:30], top=2)]
    on_cluster = {"scheduler": cluster.client}
    frame = dask.dataframe.read_json(tmp_path / "*.jsonl", lines=True)
    computed = add_keyphrases(frame, column="new", top=2, as_json=True).compute(**on_cluster)
    assert list(map(json.loads, computed["new"])) == wanted
    frame.to_parquet(tmp_path / "in", compute_kwargs=on_cluster)
    added = add_keyphrases(dask.dataframe.read_parquet(tmp_path / "in"), column="new", top=2)
    added.to_parquet(tmp_path / "out", compute_kwargs=on_cluster)
    back = pandas.read_parquet(tmp_path / "out")
    assert back["new"].tolist() == ["; ".join(p["text"] for p in own) for own in wanted]


def test_the_docs_examples(cluster, tmp_path):
    own = {"tcp://127.0.0.1:8786": cluster.address, "29500": str(free_port())}
    run_examples(ROOT / "docs" / "clusters.md", tmp_path, own)
    assert len(list((tmp_path / "results").iterdir())) == 2
    assert keygist.load(tmp_path / "model").manifest.method == "mlm-crf"


def test_a_frame_with_no_text_column_fails_at_once():
    with pytest.raises(keygist.InputError, match="found 'year'"):
        add_keyphrases(dask.dataframe.from_pandas(pandas.DataFrame({"year": [1]})))


def test_a_bad_address_is_one_line(fails, shards):
    assert "cannot reach a Dask scheduler" in fails("predict", shards, "--scheduler", "no://where")
