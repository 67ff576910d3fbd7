import csv
import html
import json
import re

import bibtexparser
import pytest
import rispy
from exports import BIBTEX, EXPORTS, PAPERS, RIS, SCOPUS, delimited, papers_in, saved
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from toy import write_jsonl

import keygist

pytestmark = pytest.mark.filterwarnings("ignore:.*(keygist reads English|seems to be in)")
seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
HOSTILE = '=cmd|"<script>alert(1)</script>"!A1 \x1b[2J } @misc{x, 50% \\input{a}\nER  - \nTY  - GEN'


def written(source, name, **options):
    keygist.predict_files(source, source.with_name(name), **options)
    return source.with_name(name)


def rows_of(path):
    if path.suffix == ".xlsx":
        return [[cell or "" for cell in row] for row in load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def phrases_of(paper):
    return [phrase.text for phrase in keygist.predict(paper[1], title=paper[0])]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_a_table_keeps_every_cell_and_gains_two_columns(tmp_path, name):
    out = written(saved(tmp_path, "scopus.csv"), name)
    header, *rows = rows_of(out)
    assert [row[:5] for row in [header, *rows]] == SCOPUS
    assert header[5:] == ["keygist_keyphrases", "keygist_absent"]
    assert [row[5].split("; ") for row in rows] == list(map(phrases_of, PAPERS))
    assert rows_of(written(out, "again.csv"))[0] == [*header, *(f"{n}_2" for n in header[5:])]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".bib", ".ris"])
@pytest.mark.parametrize(
    "name", ["scopus.csv", "lines.jsonl", "library.bib", "library.ris", "tagged.txt", "pubmed.nbib"]
)
def test_no_text_or_keyword_is_lost_between_formats(tmp_path, name, suffix):
    out = written(saved(tmp_path, name), f"out{suffix}")
    for paper, back in zip(PAPERS, papers_in(keygist.read_documents(out)), strict=True):
        assert back[:2] == paper[:2]
        assert back[2][:2] == paper[2]


def test_bibtex_changes_only_in_its_keywords(tmp_path):
    text = written(saved(tmp_path, "library.bib"), "out.bib").read_text("utf-8")

    def others(whole):
        return [line for line in whole.splitlines() if line and "keywords" not in line]

    assert others(text) == others(BIBTEX)
    library = bibtexparser.parse_string(text)
    assert not library.failed_blocks
    keywords = library.entries[0]["keywords"].split(", ")
    assert keywords[:2] == list(PAPERS[0][2])
    assert {word.lower() for word in keywords} >= {p.lower() for p in phrases_of(PAPERS[0])}
    assert len({word.lower() for word in keywords}) == len(keywords)


def test_ris_only_gains_keyword_lines(tmp_path):
    text = written(saved(tmp_path, "library.ris"), "out.ris").read_text("utf-8")
    for before, after in zip(rispy.loads(RIS), rispy.loads(text), strict=True):
        assert after | {"keywords": after["keywords"][:2]} == before
    assert "terraces" in rispy.loads(text)[0]["keywords"]


def test_fields_with_no_tag_of_their_own_are_kept(tmp_path):
    source = saved(tmp_path, "scopus.csv")
    entry = bibtexparser.parse_file(written(source, "out.bib")).entries[0]
    assert (entry["index_keywords"], entry["year"]) == ("Soils; Farms", "2021")
    record = rispy.loads(written(source, "out.ris").read_text("utf-8"))[0]
    assert (record["notes"], record["year"]) == (["Index Keywords: Soils; Farms"], "2021")


def test_a_bad_row_stays_in_the_table(tmp_path, run):
    source = saved(tmp_path, "a.csv", "title,year\nGraph cuts,1\nSoil, water,2\n")
    assert run("predict", source, "-o", tmp_path / "out.csv").status == 1
    assert [row[:3] for row in rows_of(tmp_path / "out.csv")][2] == ["Soil", " water", "2"]


def test_hostile_text_stays_text(tmp_path, run):
    source = write_jsonl(tmp_path / "a.jsonl", [{"id": HOSTILE, "title": HOSTILE, "text": HOSTILE}])
    assert all(cell[:1] != "=" for cell in rows_of(written(source, "out.csv"))[1])
    sheet = load_workbook(written(source, "out.xlsx")).active
    assert {cell.data_type for cell in sheet[2] if cell.value} == {"s"}
    text = written(source, "out.bib").read_text("utf-8")
    library = bibtexparser.parse_string(text)
    assert (len(library.blocks), len(library.entries)) == (1, 1)
    assert "\\input" not in text
    assert len(rispy.loads(written(source, "out.ris").read_text("utf-8"))) == 1
    assert "<script>alert" not in written(source, "out.html").read_text("utf-8")
    for name in ("table", "highlight"):
        assert "\x1b" not in run("predict", source, "--format", name).out


def test_a_text_too_long_for_excels_cell_goes_on_in_the_next(tmp_path):
    text = "Soil erosion grows. " * 2000
    source = saved(tmp_path, "a.csv", delimited([["text"], [text]]))
    assert "".join(rows_of(written(source, "out.xlsx"))[1][:2]) == text


def test_taking_the_marks_out_gives_the_text_back(run, monkeypatch):
    text = "We study entropy. It grows, as a rule."
    marked = run("predict", "--text", text, "--format", "highlight", "--absent", 0).out
    assert "entropy\u27e7" in marked
    assert re.sub("[\u27e6\u27e7]", "", marked) == f"[0]\n{text}\n\n"
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = run("predict", "--text", text, "--format", "highlight", "--absent", 0).out
    assert re.sub(r"\x1b\[0m", "\u27e7", coloured).replace("\x1b[30;43m", "\u27e6") == marked


def test_a_notebook_shows_the_text_highlighted(model):
    text = "<img src=x> 🙂 Soil erosion & soil erosion."
    shown = model.predict(text)._repr_html_()
    assert "<mark>Soil erosion</mark>" in shown
    assert "<img" not in shown
    assert text in html.unescape(re.sub("</?mark>", "", shown))


PIECES = st.sampled_from([*"\"',;\t\n\r=+@{}\\%$&#~^<>_", "\r\n", "_x000D_", " soil erosion "])
TEXTS = st.lists(st.one_of(st.text(max_size=8), PIECES), max_size=10).map("".join)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".ris", ".bib"])
@seeded
@given(texts=st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3))
def test_any_text_survives_writing_and_reading(tmp_path, suffix, texts):
    records = [{"id": f"d{n}", "title": f"{t}.", "abstract": a} for n, (t, a) in enumerate(texts)]
    source = write_jsonl(tmp_path / "in.jsonl", records)
    name = "jsonl-text" if suffix == ".jsonl" else None
    out = written(source, f"out{suffix}", format=name, model="tfidf")
    if suffix == ".jsonl":
        back = [json.loads(line) for line in out.read_text().splitlines()]
    else:
        back = map(vars, keygist.read_documents(out))
    # Citations have no line breaks.
    tidy = (lambda text: " ".join(text.split())) if suffix in (".ris", ".bib") else str
    for record, own in zip(records, back, strict=True):
        assert {name: own[name] for name in record} == {n: tidy(t) for n, t in record.items()}


@pytest.mark.filterwarnings("ignore::keygist.KeygistWarning")
@pytest.mark.parametrize("name", EXPORTS)
@seeded
@given(place=st.floats(0, 1), cut=st.integers(0, 40), added=TEXTS)
def test_a_damaged_export_never_crashes(tmp_path, name, place, cut, added):
    at = int(place * len(EXPORTS[name]))
    source = saved(tmp_path, name, EXPORTS[name][:at] + added + EXPORTS[name][at + cut :])
    faults = []
    reading = keygist.Reading(on_error=faults.append)
    documents = list(keygist.read_documents(source, reading=reading))
    assert all(str(fault).startswith(str(source)) for fault in faults)
    if documents:
        own = source.suffix if source.suffix in (".bib", ".ris") else ".csv"
        count = keygist.predict_files(source, tmp_path / f"out{own}", reading=reading, model="kea")
        assert count == len(documents)
