"""The finishing step, fed by a method that proposes every run of words, punctuation or not."""

import pytest

from keygist import Document, Span
from keygist.options import Cut
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate, finish
from keygist.text.spelling import Spelling, SpellingCounter
from keygist.text.tokens import Kind


def finished(text, proposed=None, *, title="", top=1000, absent=1000, spelling=None, **options):
    analysis = Analysis(Document(title=title, abstract=text))
    if proposed is None:
        words = [token.word for token in analysis.tokens if token.kind < Kind.BREAK]
        proposed = [words[i : i + n] for n in (1, 2, 3, 4) for i in range(len(words))]
    else:
        proposed = map(str.split, proposed)
    candidates = [Candidate(tuple(p), -rank) for rank, p in enumerate(proposed)]
    return finish(
        analysis,
        reversed(candidates),
        cut=Cut(top=top, absent=absent, diversity=options.pop("diversity", 0)),
        spelling=spelling or Spelling(),
        choose_count=lambda scores: 1,
        **options,
    )


def texts(*arguments, **options):
    return [phrase.text for phrase in finished(*arguments, **options)]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("IL-6 and p53 drive inflammation. IL-6 suppresses p53.", "IL-6|p53", "IL|6|and p53"),
        ("AI helps EU farms. AI predicts yield.", "AI|EU", "ai|farms AI"),
        ("Order the kit on 555-0142. Call 555-0142 today.", "kit", "555-0142|555|0142"),
        ("A low-rank update speeds up k-means.", "low-rank update|k-means", "means|rank update"),
        ("R&D spending lifts Q&A systems.", "R&D|Q&A systems", "R|D|A systems"),
        (
            "We test graph kernels (fast), then stop -- results vary.",
            "graph kernels",
            "kernels fast|stop results",
        ),
        ("We've tuned the solver and I'm done.", "solver", "ve|m|'ve|'m|We've tuned"),
        ("We fine-tune BERT on PubMed.", "BERT|PubMed", "bert|pubmed|BERT on"),
        ("We colour 3-regular graphs.", "3-regular graphs", "3|regular graphs"),
        ("We prune the network. Accuracy holds.", "network", "network accuracy|network Accuracy"),
        (
            "A graph-based view of Crohn's disease",
            "graph|Crohn's disease",
            "based|Crohn's|'s disease",
        ),
        ("IT staff test in vitro with vitamin A", "IT staff|in vitro|vitamin A", "test in"),
        ("Biofilms of E. coli", "E. coli", "E|coli"),
        ("Adults of 65+ ate ½", "Adults", "65+|½"),
        ("A low-\nrank seg-\r\nmentation", "low-rank", "rank|seg|mentation"),
        ("<jats:p>Gas &amp; oil</jats:p> by ann@example.org", "Gas|oil", "jats|amp|p|ann|example"),
        ("A $p$-adic \\emph{field} of poly(A)-binding", "field", "adic|emph|binding"),
        ("THE ROLE OF THE KERNEL", "KERNEL", "THE|OF|THE KERNEL|ROLE OF"),
        ("A wrapped\r\n  line", "wrapped line", "A wrapped"),
    ],
)
def test_what_can_be_a_phrase(text, wanted, unwanted):
    phrases = finished(text)
    assert all(phrase.present for phrase in phrases)
    assert {phrase.text for phrase in phrases} >= set(wanted.split("|"))
    assert not {phrase.text for phrase in phrases} & set(unwanted.split("|"))


def test_a_titles_end_stops_a_phrase():
    assert texts("Accuracy holds", ["network accuracy"], title="Pruning a network") == []


def test_variants_are_one_phrase_with_every_span():
    text = "One sensor network failed, so two sensor networks replaced it."
    (phrase,) = finished(text, ["sensor networks", "sensor network"])
    assert phrase.text == "sensor networks"
    assert phrase.spans == (Span("abstract", 4, 18), Span("abstract", 34, 49))
    assert texts("A dataset.", ["dataset", "data set"]) == ["dataset"]
    assert texts("A database.", ["database", "data base"]) == ["database"]


def test_running_text_spells_a_phrase_sooner_than_a_title():
    (phrase,) = finished(
        "Video search is hard. We speed video search up.", ["video search"], title="Video Search"
    )
    assert phrase.text == "video search"
    assert [span.field for span in phrase.spans] == ["title", "abstract", "abstract"]


def test_the_methods_own_word_beats_another_with_its_stem():
    text = "It is optimal, truly optimal."
    assert texts(text, ["optimization"], title="Optimization") == ["Optimization"]
    assert texts(text, ["optimization"]) == []
    assert len(finished("An organ, organs and organic matter", ["organ"])[0].spans) == 2


def test_each_kind_is_cut_apart_and_the_order_kept():
    proposed = ["moss", "the", "soil", "ferns", "rain", "clay", "lichen"]
    assert texts("soil, rain, clay", proposed, top=2, absent=2) == ["moss", "soil", "ferns", "rain"]
    assert texts("soil, rain, clay", proposed, top="auto", absent=1) == ["moss", "soil"]
    assert texts("soil, rain, clay", proposed, top=0, absent=0) == []


def test_absent_phrases_take_the_texts_spelling_then_the_corpuss():
    spelling = Spelling({"iot": "IoT"}, {"e learning": "-"}, {"vector", "search"})
    proposed = ["iot e learning", "pubmed search", "low rank model", "vector search", "valdez port"]
    text = "We index PubMed with a low-rank Vector Machine in Valdez."
    assert texts(text, proposed, spelling=spelling) == [
        "IoT e-learning",
        "PubMed search",
        "low-rank model",
        "vector search",
        "Valdez port",
    ]


def test_a_generators_slips_are_dropped():
    proposed = ["network neural network", "web web", "theory of", "of things", "peer to peer", "x"]
    assert texts("Some text.", proposed) == ["peer to peer"]


def test_spelling_is_learnt_from_running_text_and_gold_phrases():
    counter = SpellingCounter()
    for _ in range(2):
        abstract = "Models help. The IoT needs Markov models."
        counter.add(
            Analysis(
                Document(
                    title="Good Models", abstract=abstract, keyphrases=("e-learning", "web search")
                )
            )
        )
    spelling = counter.spelling(
        {"iot", "markov", "models", "the", "e", "learning", "web", "search"}
    )
    assert spelling.capitals == {"iot": "IoT", "markov": "Markov"}
    assert spelling.joiners == {"e learning": "-"}


@pytest.mark.parametrize(
    ("text", "proposed", "kept"),
    [
        ("Internet of Things (IoT) nodes", "iot|internet of things", "IoT"),
        (
            "Graph neural networks (GNNs). A GNN",
            "graph neural networks|gnn",
            "Graph neural networks",
        ),
        ("A heat-shock protein (Hsp70)", "hsp70|heat shock protein", "Hsp70|heat-shock protein"),
        ("We use an SVM.", "svm|support vector machine", "SVM"),
        ("A sum, a single unit model", "sum|single unit model", "sum|single unit model"),
        ("Optimal control (OC) and OC theory", "oc theory|optimal control theory", "OC theory"),
    ],
)
def test_an_acronym_and_its_long_form_are_one_phrase(text, proposed, kept):
    assert texts(text, proposed.split("|"), merge_acronyms=True) == kept.split("|")
    assert len(texts(text, proposed.split("|"))) == 2


def test_diversity_bounds_the_share_of_words_in_common():
    proposed = ["wireless sensor networks", "sensor network", "sensor", "neural networks", "radio"]
    kept = [texts("radio", proposed, diversity=diversity) for diversity in (0, 0.3, 0.55, 1)]
    assert kept == [proposed, *([proposed[0], *proposed[start:]] for start in (2, 3, 4))]
