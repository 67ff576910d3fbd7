import gzip
import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAPERS = ROOT / "examples" / "papers.jsonl"
TEXT = "Graph colouring is hard.\r\nWe study naïve graph colouring."
COMMAND = [sys.executable, "-m", "keygist"]


def results(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_jsonl_is_the_apis_result_in_order(run, model):
    records = [json.loads(line) for line in PAPERS.read_text().splitlines()]
    expected = [
        {"id": record["id"], "keyphrases": [phrase.to_dict() for phrase in phrases]}
        for record, phrases in zip(
            records, model.predict_many(records, top=4, absent=1), strict=True
        )
    ]
    assert (
        results(run("predict", PAPERS, "--format", "jsonl", "--top", 4, "--absent", 1)) == expected
    )
    assert list(expected[0]["keyphrases"][0]) == ["text", "score", "present", "spans"]


def test_the_table_marks_absent_phrases_and_passes_no_control_codes(run, model):
    title = "Colouring \x1b[31m graphs"
    out = run("predict", "--text", TEXT, "--title", title).out
    rows = [line.split(maxsplit=3)[2:] for line in out.splitlines()[2:-1]]
    assert rows == [
        ["present" if p.present else "absent", p.text] for p in model.predict(TEXT, title=title)
    ]
    assert "\x1b" not in out
    assert "no keyphrases" in run("predict", "--text", "").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".xz", lzma.compress)]
)
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_every_way_in_gives_the_same_result(run, tmp_path, encoding, suffix, pack, name):
    record = json.dumps({"title": None, "text": TEXT}, ensure_ascii=False)
    content = pack((TEXT if name == "a.txt" else f"\r\n{record}\r\n\r\n").encode(encoding))
    (tmp_path / (name + suffix)).write_bytes(content)
    predict = ("predict", "--format", "jsonl", "--beam-width", 5)
    (expected,) = results(run(*predict, "--text", TEXT))
    assert (
        results(run(*predict, tmp_path / (name + suffix)))[0]["keyphrases"]
        == expected["keyphrases"]
    )
    assert (
        results(run(*predict, "-", stdin=content))
        == results(run(*predict, stdin=content))
        == [expected]
    )


def test_ids_are_strings_and_default_to_the_position(run):
    lines = b'{"id": 7, "title": ""}\n{"title": ""}\n{"id": "\\ud800", "title": ""}'
    assert [line["id"] for line in results(run("predict", "--format", "jsonl", stdin=lines))] == [
        "7",
        "1",
        "\ud800",
    ]


def test_positions_run_on_from_file_to_file(run, tmp_path):
    file = tmp_path / "a.jsonl"
    file.write_text('{"title": ""}\n' * 2)
    lines = results(run("predict", file, file, "--format", "jsonl"))
    assert [line["id"] for line in lines] == ["0", "1", "2", "3"]


def test_results_come_before_the_input_ends():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "predict", "--format", "jsonl"], **pipes) as process:
        for number in range(2):
            process.stdin.write(json.dumps({"id": number, "text": TEXT}) + "\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["id"] == str(number)
    assert process.returncode == 0


def test_long_work_draws_a_bar_in_a_terminal():
    program = (
        "import time; from keygist.progress import reporter\n"
        "for _ in reporter(True).track(range(3), 'pages', 3): time.sleep(0.6)"
    )
    ours, theirs = pytest.importorskip("pty").openpty()
    subprocess.run(
        [sys.executable, "-c", program],
        stderr=theirs,
        check=True,
        env=os.environ | {"TERM": "xterm"},
    )
    os.set_blocking(ours, False)
    drawn = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert "pages" in drawn
    assert "3/3" in drawn


@pytest.mark.parametrize(("name", "codec"), [("out.jsonl.gz", gzip), ("out.jsonl.xz", lzma)])
def test_an_outputs_name_picks_its_format_and_compression(run, tmp_path, name, codec):
    assert run("predict", PAPERS, "-o", tmp_path / name) == (0, "", "")
    written = codec.decompress((tmp_path / name).read_bytes()).decode()
    assert written == run("predict", PAPERS, "--format", "jsonl").out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", None, "a.jsonl: no such file"),
        ("a.txt", b"", "a.txt: is empty"),
        ("a.jsonl", b"\n \n", "a.jsonl: is empty"),
        ("a.jsonl", b'{"title": "ok"}\n\n{"title": "cut', "a.jsonl:3: broken JSON"),
        ("a.jsonl", b'{"title": "ok"}\n' + b"[" * 10**5, "a.jsonl:2: broken JSON: nested"),
        ("a.json", b'[\n{"title": "ok"},\n{"ti', "a.json:3: broken JSON"),
        ("a.jsonl", b'"text"', "a.jsonl:1: each line must be one JSON object, not a string"),
        ("a.jsonl", b'{"title": ["a"]}', "a.jsonl:1: field 'title' must be a string, not a list"),
        ("a.jsonl", b'{"text": 3}', "field 'text' must be a string, not a number"),
        ("a.jsonl", b'{"id": {}, "text": "a"}', "field 'id' must be a string or a whole number"),
        ("a.jsonl", b'{"Notes": "a"}', "(found 'Notes')"),
        ("a.txt", "fine\nпривет".encode("cp1251"), "a.txt:2: neither UTF-8 nor"),
        ("a.txt", b"\x00\x01", "a.txt:1: binary data"),
        ("a.jsonl.gz", gzip.compress(b'{"title": "ok"}\n' * 9)[:-9], "damaged compressed file"),
        ("a.jsonl.xz", lzma.compress(b"text")[:20] + b"junk" * 9, "damaged compressed file"),
        ("a.txt", b"{'title': 'ok'}", "a.txt:1: broken JSON"),
        ("a.csv", b"name,year\na,2001", "(found 'name', 'year')"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_one_line_and_spares_the_output(fails, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    output = tmp_path / "out" / "results.jsonl"
    output.parent.mkdir()
    output.write_text("earlier results")
    assert message in fails("predict", PAPERS, tmp_path / name, "-o", output, "--strict")
    assert [path.read_text() for path in output.parent.iterdir()] == ["earlier results"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--text", "a", "--model", "bert"], "unknown model 'bert'"),
        (["--text", "a", "--top", "many"], "--top must be auto or a whole number"),
        (["--text", "a", "--absent", "-1"], "absent must be a whole number"),
        (["--text", "a", "--format", "xml"], "unknown format 'xml'"),
        (["--text", "a", "-o", "no/such/folder/out"], "out: cannot write"),
        (["--text", "a", "-o", "."], "is a folder"),
        (["--text", "a", PAPERS], "not both"),
        (["--text", "a", "-o", "a.pdf"], "cannot write .pdf files"),
        ([PAPERS, "--input-format", "doc"], "unknown input format 'doc'"),
        ([PAPERS, "--encoding", "klingon"], "unknown encoding 'klingon'"),
        ([PAPERS, "--language", "klingon"], "unknown language 'klingon'"),
        ([PAPERS, "--min-words", 3, "--max-words", 2], "max_words must be"),
        ([PAPERS, "--exclude", "no-such.txt"], "no-such.txt: no such file"),
        ([PAPERS, "--workers", 0], "workers must be"),
        ([PAPERS, "--resume"], "give -o OUT"),
        ([], "standard input: is empty"),
    ],
)
def test_bad_options(fails, arguments, message):
    assert message in fails("predict", *arguments)


def test_results_never_replace_their_input(fails, tmp_path):
    (tmp_path / "a.txt").write_text("mine")
    assert "also an input" in fails("predict", tmp_path / "a.txt", "-o", tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "mine"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "predict", PAPERS], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 1
    assert done.stderr == "keygist: error: standard output: cannot write: No space left on device\n"


def test_a_warning_is_one_line_on_standard_error(run):
    status, out, err = run("predict", "--text", "图神经网络", "--format", "jsonl")
    assert (status, json.loads(out)["keyphrases"]) == (0, [])
    assert err.startswith("keygist: warning: document '0': ")
    assert err.count("\n") == 1


def test_models_lists_the_bundled_ones(run):
    names = [line.split()[0] for line in run("models").out.splitlines()[1:4]]
    assert names == ["default", "copyrnn", "rnn"]
