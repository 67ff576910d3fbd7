from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keygist import Document
from keygist.methods.copyrnn.source import N_HINTS, sources
from keygist.text.analysis import Analysis
from keygist.text.languages import ENGLISH
from keygist.text.tokens import Kind

TEXTS = st.text() | st.text("abAB 19.,-/'&+\n\u0301\xad图ﬁİ")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("IL-6 and p53", "IL 6 and p53"),
        ("R&D, Q&A", "R&D , Q&A"),
        ("C++ or C# or A* search", "C++ or C# or A* search"),
        ("We've done Bob’s, don't", "We 've done Bob ’s , don't"),
        ("IEEE 802.11b costs 10,000.", "IEEE 802.11b costs 10,000 ."),
        ("the U.S. uses Node.js", "the U.S. uses Node.js"),
        ("stop -- go - on—now", "stop - - go - on — now"),
        ("*BERT* and *images*, RRT* 5*", "* BERT * and * images * , RRT* 5 *"),
        ("memory² in 3 m² of CO₂", "memory ² in 3 m² of CO₂"),
        ("2,4-dinitrophenol, Cu(II), .NET, 1,2", "2,4 dinitrophenol , Cu(II) , .NET , 1 , 2"),
        ("TCP/IP, DC–DC", "TCP IP , DC DC"),
        ("see https://example.org/a-b.", "see https://example.org/a-b ."),
        ("cafe\u0301 हिन्दी", "cafe\u0301 हिन्दी"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in ENGLISH.tokenize(text)] == tokens.split()


def test_stems_see_through_case_ligatures_and_soft_hyphens():
    stems = [token.stem for token in ENGLISH.tokenize("Classiﬁers classi\xadfier OS")]
    assert stems == ["classifi", "classifi", "os"]


def test_a_very_long_run_is_no_word():
    assert [token.kind for token in ENGLISH.tokenize("ACGT" * 100)] == [Kind.BREAK]


def test_sentences():
    abstract = 'Lee et al. asked "why?" So did J. Doe (see Fig. 2).\nA wrapped\nline\n\nNew part'
    analysis = Analysis(Document(title="A title", abstract=abstract))
    assert [analysis.text(sentence) for sentence in analysis.sentences] == [
        "A title",
        'Lee et al. asked "why?"',
        "So did J. Doe (see Fig. 2).",
        "A wrapped\nline",
        "New part",
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_blank_lines_matter_only_after_an_open_sentence(newline):
    text = "\n\nHeading\n \nOne\nline.\n\nTwo.\n\n\n".replace("\n", newline)
    words = [token.word for token in Analysis(Document(abstract=text)).tokens]
    assert " ".join(words) == "heading . one line . two ."


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_offsets_slice_back_and_sentences_cover_all(title, abstract, body):
    analysis = Analysis(Document(title=title, abstract=abstract, body=body))
    for index, token in enumerate(analysis.tokens):
        assert analysis.text(range(index, index + 1)) == token.text
    assert list(chain(*analysis.sentences)) == list(range(len(analysis.tokens)))


def test_the_papers_preprocessing():
    document = Document(title="Web 2.0", abstract="3-Regular graphs and p53")
    (source,) = sources(Analysis(document), 100)
    assert " ".join(source.words) == "web <digit> . <digit> regular graphs and p53 ."


@pytest.mark.parametrize("title", ["", "Short title", "long " * 50])
@pytest.mark.parametrize("sentence_length", [3, 25, 1000])
def test_windows_hold_every_word_once(title, sentence_length):
    words = [f"w{index}" for index in range(500)]
    text = " ".join(w + "." * (i % sentence_length == 0) for i, w in enumerate(words))
    windows = list(sources(Analysis(Document(title=title, abstract=text)), 40))
    assert [word for window in windows for word in window.words if word[0] == "w"] == words
    assert all(len(window.words) == len(window.hints) <= 40 for window in windows)
    assert all(0 <= hint < N_HINTS for window in windows for hint in window.hints)
    if title == "Short title":
        assert all(window.words[:2] == ["short", "title"] for window in windows)
