"""Files past the limits are refused within a small memory, and long files take no more of it."""

import gzip
import subprocess
import sys
import tracemalloc
import zipfile
import zlib

import pytest
from exports import saved

import keygist
from keygist.formats import limits

MEGABYTE = 1 << 20
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
from keygist.cli.main import main
main(sys.argv[1:])
"""


def packed(folder, name, opening, filler, megabytes, closing=b""):
    """gzip's members may be joined, which spares packing it all."""
    middle = gzip.compress(filler * (MEGABYTE // len(filler))) * megabytes
    return saved(folder, name, gzip.compress(opening) + middle + gzip.compress(closing))


def workbook(folder):
    with (
        zipfile.ZipFile(folder / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(120):
            part.write(b" " * MEGABYTE)
    return folder / "a.xlsx"


def pdf(folder):
    stream = zlib.compress(b" " * (120 * MEGABYTE))
    return saved(folder, "a.pdf", b"%PDF-1.4\n1 0 obj<</Filter/FlateDecode>>stream\n" + stream)


TOO_MUCH = {
    "text": (lambda at: packed(at, "a.txt.gz", b"", b"word ", 3000), "limit of 20,000,000"),
    "line": (lambda at: packed(at, "a.jsonl.gz", b'{"text":"', b"a", 3000), "unpacks to over"),
    "cell": (lambda at: packed(at, "a.csv.gz", b'title\n"', b"a", 60), "limit of 20,000,000"),
    "bibtex": (lambda at: packed(at, "a.bib.gz", b"@misc{a,\n", b"a", 3000), "limit of 250 MB"),
    "blank lines": (lambda at: packed(at, "a.jsonl.gz", b"", b"\n", 3000), "blank lines in a row"),
    "nesting": (lambda at: saved(at, "a.json", "[" * 10**6), "limit of 500 levels"),
    "workbook": (workbook, "unpacks to over"),
    "pdf": (pdf, "unpacks to over"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap on memory")
@pytest.mark.parametrize("kind", TOO_MUCH)
def test_a_file_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path, kind, monkeypatch):
    make, message = TOO_MUCH[kind]
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each thread reserves memory
    command = [sys.executable, "-c", CAPPED, "predict", make(tmp_path), "--model", "tfidf"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert message in done.stderr
    assert all(line.startswith("keygist: error: ") for line in done.stderr.splitlines())


def test_reading_goes_on_after_a_record_that_is_too_long(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    path = saved(
        tmp_path, "a.jsonl", "".join(f'{{"title":"{t}"}}\n' for t in ("A", "b" * 500, "C"))
    )
    faults = []
    documents = keygist.read_documents(path, reading=keygist.Reading(on_error=faults.append))
    assert [document.title for document in documents] == ["A", "C"]
    assert "a.jsonl:2: longer than the limit" in str(*faults)


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [("a.jsonl", "", '{{"id": {}, "text": "{}"}}\n'), ("a.csv", "id,text\n", '{},"{}"\n')],
)
def test_reading_takes_flat_memory(tmp_path, name, header, row):
    def peak(count):
        path = saved(
            tmp_path, name, header + "".join(row.format(n, "a, " * 99) for n in range(count))
        )
        tracemalloc.start()
        try:
            assert sum(1 for _ in keygist.read_documents(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(500) + 50_000 > peak(5000)
