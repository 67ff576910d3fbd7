"""Two processes on gloo, against one."""

import json
import os
import subprocess
import sys

import pytest
from processes import free_port
from toy import TINY, TINY_GIST, TINY_TAGGER, toy_records, write_jsonl

import keygist
from keygist.training.export import load_weights

# Nothing is drawn in a step, so that a batch's halves add up to the whole.
EXACT = {"dropout": 0, "epochs": 2, "batch_size": 8, "quantize": False}


def in_two(*arguments):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2]
    launch += ["--master-addr", "127.0.0.1", "--master-port", free_port(), "-m", "keygist"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    command = list(map(str, [*launch, *arguments]))
    options = {"capture_output": True, "text": True, "timeout": 240}
    return subprocess.run(command, env=os.environ | loopback, **options)


def flags(settings):
    return [f"--set={name}={value}" for name, value in settings.items()]


def log_of(folder):
    return [json.loads(line) for line in (folder / "training-log.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    """65 are trained on, so that the last batch has nothing for the second process."""
    return write_jsonl(tmp_path_factory.mktemp("data") / "a.jsonl", toy_records(73, seed=5))


@pytest.mark.parametrize(("method", "tiny"), [("copyrnn", TINY), ("mlm-crf", TINY_TAGGER)])
def test_two_processes_go_on_from_a_checkpoint_to_the_weights_of_one(
    records, tmp_path, method, tiny
):
    options = {"settings": tiny | EXACT, "threads": 1}
    alone = keygist.train(method, records, out=tmp_path / "one", **options)
    assert alone.manifest.training["records"] % 8 == 1
    keygist.train(method, records, out=tmp_path / "two", max_minutes=1e-9, **options)
    done = in_two(
        "train", method, records, "--out", tmp_path / "two", "--resume", *flags(tiny | EXACT)
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("resuming at step 1 ") == done.stderr.count("saved ") == 1
    for ours, theirs in zip(log_of(tmp_path / "two"), log_of(alone.folder), strict=True):
        assert ours | {"minutes": 0} == pytest.approx(theirs | {"minutes": 0}, abs=2e-3)
    ours, theirs = load_weights(tmp_path / "two"), load_weights(alone.folder)
    for name in theirs:
        assert (ours[name] - theirs[name]).abs().mean() < 2e-3, name


def test_both_of_gists_networks_train_in_two_processes(records, tmp_path):
    done = in_two("train", "gist", records, "--out", tmp_path / "two", *flags(TINY_GIST))
    assert done.returncode == 0, done.stderr
    assert "training the topic model" in done.stderr
    assert keygist.predict("We propose bakuto sensing.", model=tmp_path / "two")


def test_a_fault_ends_all_processes(tmp_path):
    done = in_two("train", "copyrnn", tmp_path / "none.jsonl", "--out", tmp_path / "two")
    assert done.returncode != 0
    assert "none.jsonl: no such file" in done.stderr
