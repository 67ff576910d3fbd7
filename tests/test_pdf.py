import pytest
from reportlab.pdfgen.canvas import Canvas

import keygist
from keygist.formats.readers.pdf.mending import Mender

HEAD = "Soil Letters, volume twelve"
FRONT = [
    (18, "Terraces Slow Soil Erosion"),
    (18, "on Steep Vineyards"),
    (11, "Eva Quillfeather, Ana Marrowby"),
    (9, "Department of Soils, University of Nowhere"),
    (12, "Abstract"),
    (10, "We measure soil erosion on steep vineyards, and find that stone terraces cut the sedi-"),
    (
        10,
        "ment that leaves a slope. The effect holds in wet years, and it is strongest in the long-",
    ),
    (10, "term plots, where the walls have been kept in good repair for over fifty years."),
    (10, "Keywords: soil erosion; terrace farming"),
    (12, "1 Introduction"),
    (10, "Rain washes sediment from bare slopes, and long-term records of that loss are rare, so"),
    (10, "we dug traps below forty plots and emptied them after each storm for many years and"),
]
BACK = [
    (10, "weighed what they held. Cover crops between the vines gave a further small saving."),
    (12, "References"),
    (10, "[1] B. Thistlewood. Gullies of the south. Hill Press, 1999."),
]


def write_pdf(path, pages, **options):
    canvas = Canvas(str(path), **options)
    for number, lines in enumerate(pages, 1):
        canvas.rect(50, 50, 20, 20, fill=True)
        if lines:
            canvas.setFont("Times-Roman", 8)
            canvas.drawString(72, 805, HEAD)
            canvas.drawString(290, 30, str(number))
        height = 730
        for size, text in lines:
            canvas.setFont("Times-Roman", size)
            canvas.drawString(72, height := height - 1.25 * size, text)
        canvas.showPage()
    canvas.save()
    return path


def test_a_paper_is_parted_and_mended(tmp_path):
    (paper,) = keygist.read_documents(write_pdf(tmp_path / "a.pdf", [FRONT, BACK]))
    assert paper.title == "Terraces Slow Soil Erosion on Steep Vineyards"
    assert paper.abstract.startswith("We measure")
    assert paper.abstract.endswith("fifty years.")
    assert "the sediment that" in paper.abstract
    assert "the long-term plots" in paper.abstract
    assert paper.keyphrases == ("soil erosion", "terrace farming")
    assert "many years and weighed what" in paper.body
    for unwanted in ("Quillfeather", "University", HEAD, "Thistlewood", "Keywords"):
        assert unwanted not in paper.abstract + paper.body


def test_ligatures_and_loose_accents_are_mended():
    lines = ["An e\ufb03cient \ufb01lter", "The classi\x1ccation of M\xa8uller's \x1celds"]
    assert list(map(Mender(lines).with_letters, lines)) == [
        "An efficient filter",
        "The classification of Müller's fields",
    ]


def test_a_scanned_or_encrypted_pdf_says_so_and_the_rest_of_the_folder_is_read(tmp_path, run):
    write_pdf(tmp_path / "locked.pdf", [FRONT], encrypt="secret")
    write_pdf(tmp_path / "paper.pdf", [FRONT, BACK])
    write_pdf(tmp_path / "scan.pdf", [[], []])
    status, out, err = run("predict", tmp_path)
    assert status == 1
    assert "soil erosion" in out.lower()
    locked, scan = err.splitlines()
    assert "locked.pdf: the PDF is encrypted" in locked
    assert "scan.pdf: the PDF has no text, so it is likely scanned" in scan


def test_a_partly_scanned_pdf_warns(tmp_path):
    with pytest.warns(keygist.KeygistWarning, match="2 of 3 pages have no text"):
        list(keygist.read_documents(write_pdf(tmp_path / "a.pdf", [FRONT, [], []])))
