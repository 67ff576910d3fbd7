import json
import subprocess
import sys
from random import Random

import pytest
from conftest import ROOT
from toy import write_jsonl

import keygist

STEREO = {
    "id": "a",
    "title": "Graph cuts",
    "abstract": "for stereo",
    "keyphrases": ["graph cuts", "stereo"],
}
SOIL = {
    "id": "b",
    "title": "Soil",
    "abstract": "Rain, clay and wind.",
    "keyphrases": ["soil", "Soils", "erosion", "rain clay"],
}
PREDICTED = {"a": ["graph cuts"], "b": ["farming", "wind", "winds", "erosion", "soil"]}


def scores(gold, predictions, **options):
    return keygist.evaluate(gold, predictions=predictions, **options).scores


def test_precision_divides_by_k():
    result = scores([STEREO], {"a": ["Graph-Cut"]})
    assert result["present_f1@5"] == pytest.approx(2 / 7)
    assert [result[f"present_p@{k}"] for k in ("5", "10", "M", "O")] == [1 / 5, 1 / 10, 1, 1 / 2]


def test_no_predictions_and_no_gold_give_zero():
    for gold in (STEREO, STEREO | {"keyphrases": []}):
        result = scores([gold], {"a": []}, protocol="chan2019")
        assert {value for name, value in result.items() if "share" not in name} == {0}


def test_a_worked_example_under_each_protocol():
    # Present: a has 1 hit of 2 gold; b has 1 hit of 1, or of 2 when "Soils" counts apart.
    # Absent: a has no gold, and counts as 0; b has 1 hit of 2, at rank 2.
    dedup, meng, chan = (
        scores([STEREO, SOIL], PREDICTED, protocol=name)
        for name in ("meng2017-dedup", "meng2017", "chan2019")
    )
    assert dedup["present_f1@5"] == pytest.approx((2 / 7 + 2 / 6) / 2)
    assert meng["present_f1@5"] == pytest.approx(2 / 7)
    assert chan["present_f1@5"] == pytest.approx(2 * 0.2 * 0.75 / (0.2 + 0.75))
    assert dedup["present_f1@M"] == pytest.approx((2 / 3 + 2 / 3) / 2)
    assert dedup["present_f1@O"] == pytest.approx((1 / 2 + 0) / 2)
    assert dedup["absent_r@10"] == dedup["absent_r@50"] == pytest.approx(1 / 4)
    assert dedup["all_f1@10"] == pytest.approx((2 / 12 + 4 / 13) / 2)
    assert (dedup["set_p"], dedup["set_r"]) == pytest.approx((2 / 3, 2 / 3))
    assert (dedup["present_share"], meng["present_share"]) == pytest.approx((3 / 5, 4 / 6))


def test_predictions_may_be_lists_in_the_golds_order():
    assert scores([STEREO, SOIL], PREDICTED.values()) == scores([STEREO, SOIL], PREDICTED)
    with pytest.raises(keygist.InputError, match="2 lists of predictions for 1 documents"):
        scores([STEREO], PREDICTED.values())


def test_the_interval_is_the_binomial_one():
    gold = [STEREO | {"id": str(index), "keyphrases": ["stereo"]} for index in range(400)]
    half_right = {str(index): ["stereo"] * (index % 2) for index in range(400)}
    interval = keygist.evaluate(gold, predictions=half_right).intervals["present_r@5"]
    assert interval == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.008)


def test_missing_and_stray_predictions_are_warned_of(run, tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [STEREO, SOIL])
    lines = [{"id": "a", "keyphrases": [{"text": "graph cuts"}]}, {"id": "z", "keyphrases": []}]
    status, out, err = run(
        "evaluate",
        gold,
        "--predictions",
        write_jsonl(tmp_path / "p.jsonl", lines),
        "--format",
        "json",
    )
    result = json.loads(out)
    assert (status, result["protocol"], result["documents"]) == (0, "meng2017-dedup", 2)
    assert result["scores"]["present_f1@5"] == pytest.approx(1 / 7)
    assert "1 of 2 gold documents have no prediction and score 0 (first id: 'b')" in err
    assert "match no gold document (first id: 'z')" in err


def test_a_model_scores_as_its_saved_predictions_do(run, tmp_path):
    papers, saved = ROOT / "examples" / "papers.jsonl", tmp_path / "saved.jsonl"
    run("predict", papers, "--absent", 50, "-o", saved)
    table = run("evaluate", papers, "--model", "default", "--protocol", "chan2019").out
    assert table == run("evaluate", papers, "--predictions", saved, "--protocol", "chan2019").out
    assert table.startswith("protocol chan2019, 3 documents")


def test_bad_input(fails, tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [STEREO])
    bad = write_jsonl(tmp_path / "bad.jsonl", [{"id": "a", "title": "a", "keyphrases": [3]}])
    assert "either --model" in fails("evaluate", gold)
    assert "unknown protocol 'x'" in fails(
        "evaluate", gold, "--predictions", gold, "--protocol", "x"
    )
    assert "need a model" in fails("evaluate", gold, "--predictions", gold, "--top", 5)
    assert "bad.jsonl:1: each of 'keyphrases'" in fails("evaluate", gold, "--predictions", bad)
    message = fails("evaluate", bad, "--predictions", gold, "--strict")
    assert "bad.jsonl:1: each of 'keyphrases'" in message


@pytest.mark.parametrize("name", ["kp20k.valid", "inspec.valid"])
def test_agreement_with_the_referee(shared, tmp_path, name):
    gold, random = shared / "data" / "benchmarks" / f"{name}.jsonl.xz", Random(0)
    lines = []
    for document in list(keygist.read_documents(gold))[5:]:
        words = document.abstract.split()
        runs = [
            " ".join(words[start : start + random.randint(1, 3)]) for start in range(len(words))
        ]
        shuffled = [" ".join(random.sample(words, 2)) for _ in range(60)]
        pool = [
            *document.keyphrases,
            *map(str.upper, document.keyphrases),
            *runs[:15],
            *shuffled,
            "",
        ]
        lines.append(
            {"id": document.id, "keyphrases": random.sample(pool, random.randint(0, len(pool)))}
        )
    predictions = write_jsonl(tmp_path / "p.jsonl", lines)
    command = [sys.executable, shared / "tools" / "referee.py", gold, predictions]
    expected = json.loads(subprocess.check_output(command))
    with pytest.warns(keygist.KeygistWarning, match="^5 of"):
        ours = scores(gold, predictions)
    assert min(expected.values()) > 0.05
    assert {name: ours[name] for name in expected} == pytest.approx(expected, abs=1e-4)
