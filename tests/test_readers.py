import gzip
import json
import warnings

import pyarrow.parquet
import pytest
from exports import A1, EXPORTS, K1, PAPERS, SCOPUS, T1, delimited, papers_in, saved
from openpyxl import Workbook
from toy import toy_records

import keygist
from keygist import InputError, KeygistWarning, Reading


def read(path, **options):
    return papers_in(keygist.read_documents(path, reading=Reading(**options)))


def read_on(path):
    """The titles of the good records, and what was said of the others."""
    faults = []
    return [title for title, *_ in read(path, on_error=faults.append)], list(map(str, faults))


SAVINGS = {
    "clean": str.encode,
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip("\r\n").encode(),
    "packed": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_however_it_is_saved_and_whatever_it_is_called(tmp_path, name):
    for way, save in SAVINGS.items():
        for called in (name, "download"):
            assert read(saved(tmp_path, called, save(EXPORTS[name]))) == PAPERS, (way, called)


@pytest.mark.parametrize("name", ["library.ris", "tagged.txt", "pubmed.nbib"])
def test_tags_with_no_break_spaces(tmp_path, name):
    lines = [line[:3].replace(" ", "\xa0") + line[3:] for line in EXPORTS[name].splitlines(True)]
    assert read(saved(tmp_path, name, "".join(lines))) == PAPERS


@pytest.mark.parametrize("name", ["scopus.csv", "library.ris", "tagged.txt"])
def test_windows_1252_is_read_with_a_warning_or_by_its_name(tmp_path, name):
    path = saved(tmp_path, name, EXPORTS[name].encode("cp1252"))
    with pytest.warns(KeygistWarning, match="read as Windows-1252"):
        assert read(path) == PAPERS
    assert read(path, encoding="cp1252") == PAPERS


def test_a_title_above_the_header_empty_rows_and_a_repeated_header(tmp_path):
    header, first, second = SCOPUS
    rows = [["Search of 2 May: title and abstract"], [], header, first, [""] * 5, header, second]
    for delimiter in ",;\t|":
        assert read(saved(tmp_path, "a.csv", delimited(rows, delimiter))) == PAPERS
    book = Workbook()
    book.active.append(["Notes on this search"])
    sheet = book.create_sheet("Results")
    for row in rows:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(KeygistWarning, match="the sheet 'Sheet' has no title"):
        assert read(tmp_path / "a.xlsx") == PAPERS


def test_parquet(tmp_path):
    rows = [{"Title": t, "Abstract": a or None, "keywords": list(k)} for t, a, k in PAPERS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "part")
    assert read(tmp_path / "part") == PAPERS


def test_a_very_long_cell_is_whole(tmp_path):
    text = "One line, of many.\n" * 20_000
    assert read(saved(tmp_path, "a.csv", delimited([["text"], [text]])))[0][1] == text


@pytest.mark.parametrize(
    ("row", "title"),
    [
        ('A 5" disk,Text,b', 'A 5" disk'),
        ('"Smart" farms,Text,b', '"Smart" farms'),
        ('"The "best" way, by far",Text,b', 'The "best" way, by far'),
        ('"Never closed,Text,b', '"Never closed'),
    ],
)
def test_a_stray_quote_costs_no_row(tmp_path, row, title):
    text = f'title,abstract,id\nFirst,Text,a\n{row}\nThird,Text,c\nLast,"Quoted, text",d\n'
    assert read_on(saved(tmp_path, "a.csv", text)) == (["First", title, "Third", "Last"], [])


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("a.csv", "title,year\nA,1\nB, with a comma,2\nC,3\n", "a.csv:3: 3 cells, but the header"),
        ("a.jsonl", '{"title":"A"}\n{"title":\n{"title":"C"}\n', "a.jsonl:2: broken JSON"),
        ("a.json", '[{"title":"A"},\n7,\n{"title":"C"}]', "a.json:2: each record must be"),
        (
            "a.bib",
            "@misc{a, title={A}}\n@misc{b, title={B}\n@misc{c, title={C}}\n",
            "a.bib:2: broken BibTeX",
        ),
    ],
)
def test_a_bad_record_is_placed_and_the_others_are_processed(tmp_path, run, name, text, fault):
    path = saved(tmp_path, name, text)
    titles, (said,) = read_on(path)
    assert titles == ["A", "C"]
    assert fault in said
    with pytest.raises(InputError, match=fault):
        read(path)
    status, out, err = run("predict", path, "--format", "jsonl")
    assert (status, len(out.splitlines()), err) == (1, 2, f"keygist: error: {said}\n")
    status, out, err = run("predict", path, "--format", "jsonl", "--strict")
    assert (status, len(out.splitlines()), err) == (1, 1, f"keygist: error: {said}\n")


def test_columns_named_by_flags(tmp_path, run, fails):
    path = saved(tmp_path, "a.csv", delimited([["Nr", "Kopf", "Inhalt", "Tags"], [7, T1, A1, K1]]))
    assert "--title-column" in fails("predict", path)
    assert "no column 'Rumpf'" in fails(
        "predict", path, "--title-column=Kopf", "--body-column=Rumpf"
    )
    columns = {"title_column": "kopf", "abstract_column": "Inhalt", "keywords_column": "Tags"}
    assert read(path, **columns) == PAPERS[:1]
    out = run("predict", path, "--title-column=Kopf", "--id-column=Nr", "--format=jsonl").out
    assert json.loads(out)["id"] == "7"


def test_two_columns_of_one_name_are_refused(tmp_path):
    with pytest.raises(InputError, match="two columns are called 'title'"):
        read(saved(tmp_path, "a.csv", "title,title\nA,B\n"))


def test_a_named_format_overrides_the_content(tmp_path):
    path = saved(tmp_path, "library.ris")
    assert read(path, format="text") == [("", EXPORTS["library.ris"], None)]


def test_paired_files(tmp_path):
    source = saved(tmp_path, "test_src.txt", "".join(f"{t} <eos> {a}\n" for t, a, _ in PAPERS))
    saved(tmp_path, "test_trg.txt", "soil erosion;<peos>;terrace farming\nKalman filter;drones\n")
    assert read(source) == read(tmp_path) == PAPERS
    saved(tmp_path, "test_trg.txt", "soil erosion\n")
    with pytest.raises(InputError, match=r"has 2 lines, but .* has 1"):
        read(source)


PAGES = {
    "a.html": f"""<!doctype html><title>Site name</title><style>p {{ color: red }}</style>
        <nav>Home</nav><main><h1>{T1}</h1><h2>Abstract</h2><p>{A1}<p>Keywords: {K1}
        <h2>Introduction</h2><p>Rain <b>wash</b>es &amp; scours.<script>track()</script>
        <h2>References</h2><p>Diaz 2020</main><footer>Cookies</footer>""",
    "a.md": f"""---\nkeywords: [soil erosion, terrace farming]\n---\n# {T1}\n## Abstract\n{A1}
## Introduction\nRain **wash**es & [scours](https://example.org).\n```\ncode()\n```
## References\nDiaz 2020""",
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_gives_its_prose_alone(tmp_path, name):
    (document,) = keygist.read_documents(saved(tmp_path, name, PAGES[name]))
    assert papers_in([document]) == PAPERS[:1]
    assert document.body == "Introduction\n\nRain washes & scours."


def test_a_folder_is_read_in_order_and_says_what_it_leaves_out(tmp_path):
    (tmp_path / "more").mkdir()
    saved(tmp_path, "b.txt", "Second")
    saved(tmp_path, "a.txt", "First")
    saved(tmp_path / "more", "library.ris")
    saved(tmp_path, ".hidden.txt", "Unread")
    saved(tmp_path, "photo.png", b"\x89PNG")
    with pytest.warns(KeygistWarning, match=r"left out 1 files.*photo.png"):
        assert read(tmp_path) == [("", "First", None), ("", "Second", None), *PAPERS]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged xlsx"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(50), "save it as xlsx or CSV"),
        ("a.parquet", b"PAR1\x15 cut short", "damaged Parquet"),
        ("a.pdf", b"%PDF-1.7 cut short", "damaged PDF"),
        ("a.xml", b"<?xml version='1.0'?><records/>", "export the records as RIS"),
        ("a.ris", b"Only prose.", "has no record"),
        ("a.bib", b"Only prose.", "has no BibTeX entry"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, fails, name, content, message):
    assert message in fails("predict", saved(tmp_path, name, content))


def test_train_and_evaluate_read_exports_too(tmp_path, run):
    records = toy_records(60, seed=2)
    rows = [[r["title"], r["abstract"], "; ".join(r["keyphrases"])] for r in records]
    header = ["Title", "Abstract", "Author Keywords"]
    path = saved(tmp_path, "a.csv", delimited([header, *rows, ["No keywords", "", ""]]))
    status, _, err = run("train", "kea", path, "--out", tmp_path / "kea")
    assert status == 0
    assert "left out 1 records that have no authors' keywords" in err
    scored = json.loads(run("evaluate", path, "--model", tmp_path / "kea", "--format", "json").out)
    assert scored["scores"] == keygist.evaluate(records, model=tmp_path / "kea").scores


def test_every_real_sample_gives_documents_with_phrases(shared, model):
    paths = [p for p in (shared / "data" / "samples").rglob("*.*") if p.stem.upper() != "README"]
    assert paths
    with warnings.catch_warnings(action="ignore"):
        for path in paths:
            assert any(model.predict_many(keygist.read_documents(path))), path
