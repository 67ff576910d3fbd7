"""spaCy, scikit-learn and the Hugging Face Hub."""

import os
import pickle
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import numpy as np
import pandas
import pytest
import spacy
from conftest import ROOT
from processes import KEYGIST
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import keygist
from keygist import extras
from keygist.formats.streams import sha256
from keygist.integrations.sklearn import KeyphraseVectorizer

SAVED = ROOT / "tests" / "saved" / "v1" / "extractors" / "tfidf"
TEXTS = [
    (ROOT / "examples" / "abstract.txt").read_text(),
    "🙂 Soil erosion ruins terraces.",
    "",
    "We model soil erosion.",
]


def test_spacy_finds_the_component_with_no_import():
    program = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('keygist');"
        "doc = nlp('We model soil erosion.'); print(doc.spans['keyphrases'][0])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "soil erosion\n"


def test_spacy_gives_spans_and_absent_phrases_in_two_processes(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("keygist", config={"top": 3})
    for doc, text in zip(nlp.pipe(TEXTS, n_process=2, batch_size=1), TEXTS, strict=True):
        phrases = model.predict(text, top=3)
        assert doc._.keyphrases == [phrase.to_dict() for phrase in phrases]
        assert doc._.absent_keyphrases == [phrase.text for phrase in phrases if not phrase.present]
        assert [(s.label_, s.start_char, s.end_char) for s in doc.spans["keyphrases"]] == [
            (phrase.text, span.start, span.end) for phrase in phrases for span in phrase.spans
        ]


def test_a_saved_pipeline_has_the_users_model_and_terms(tmp_path):
    shutil.copytree(SAVED, tmp_path / "own" / "model")
    (tmp_path / "own" / "no.txt").write_text("terrace")
    config = {"model": str(tmp_path / "own" / "model"), "exclude": str(tmp_path / "own" / "no.txt")}
    nlp = spacy.blank("en")
    nlp.add_pipe("keygist", config=config)
    text = "The terraces limit the soil erosion."
    before = nlp(text)._.keyphrases
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "own")
    assert spacy.load(tmp_path / "pipeline")(text)._.keyphrases == before
    assert [phrase["text"] for phrase in before] == ["soil erosion"]


def test_the_matrix_has_each_documents_scores(model):
    vectorizer = KeyphraseVectorizer(top=3)
    matrix = vectorizer.fit_transform(pandas.Series([*TEXTS, None], index=list("edcba")))
    names = vectorizer.get_feature_names_out()
    for row, phrases in zip(matrix, model.predict_many([*TEXTS, ""], top=3), strict=True):
        cells = dict(zip(map(str.lower, names[row.indices]), row.data, strict=True))
        assert cells == {phrase.text.lower(): phrase.score for phrase in phrases}
    assert np.array_equal(vectorizer.transform(TEXTS).toarray(), matrix[:4].toarray())


def test_the_vectorizer_clones_pickles_and_works_in_a_pipeline():
    texts = pandas.Series(["We model soil erosion.", "We tune a Kalman filter."] * 3)
    vectorizer = KeyphraseVectorizer(keygist.load("tfidf"), binary=True, min_df=2)
    pipeline = clone(make_pipeline(vectorizer, LogisticRegression()))
    with pytest.raises(NotFittedError):
        pipeline[0].transform(texts)
    pipeline = pickle.loads(pickle.dumps(pipeline.fit(texts, ["soil", "control"] * 3)))
    assert list(pipeline.predict(["On Kalman filters.", "On soil erosion."])) == ["control", "soil"]


class Hub(BaseHTTPRequestHandler):
    """Answers as the Hub does for one repository's files."""

    def do_HEAD(self):
        file = SAVED / self.path.rpartition("/")[2]
        is_known = self.path.startswith("/someone/model/resolve/") and file.is_file()
        self.send_response(200 if is_known else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("Content-Length", file.stat().st_size if is_known else 0)
        if is_known:
            self.send_header("ETag", f'"{sha256(file)}"')
        self.end_headers()
        return file if is_known else None

    def do_GET(self):
        if file := self.do_HEAD():
            self.wfile.write(file.read_bytes())

    def log_message(self, *arguments):
        pass


def test_a_model_from_the_hub_is_cached(tmp_path, run):
    def predict(name, **more):
        address = f"http://127.0.0.1:{hub.server_port}"
        environment = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "NO_PROXY": "127.0.0.1"}
        environment |= {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_TELEMETRY": "1"} | more
        command = [*KEYGIST, "predict", "--text", TEXTS[0], "--model", name]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

    expected = run("predict", "--text", TEXTS[0], "--model", SAVED).out
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        found, missing = predict("someone/model"), predict("someone/other")
        hub.shutdown()
    assert found.stdout == predict("someone/model", HF_HUB_OFFLINE="1").stdout == expected
    assert missing.stderr.startswith("keygist: error: unknown model 'someone/other'")


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        (["--model", "someone/model"], "hub"),
        (["--scheduler", "no://where"], "dask"),
        (["--input-format", "parquet"], "parquet"),
    ],
)
def test_a_missing_extra_names_its_command(monkeypatch, fails, arguments, extra):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert f"pip install '.[{extra}]'" in fails(
        "predict", ROOT / "examples/papers.jsonl", *arguments
    )


def test_the_package_says_that_it_is_typed():
    assert files("keygist").joinpath("py.typed").is_file()
