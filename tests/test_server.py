import json
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx2
import pytest
from conftest import ROOT
from exports import EXPORTS, PAPERS
from fastapi.testclient import TestClient
from manual import run_examples
from processes import serving, wait_until

import keygist
from keygist.server import create_app
from keygist.server.running import warn_if_open
from keygist.server.service import Service

RECORDS = [json.loads(line) for line in (ROOT / "examples/papers.jsonl").read_text().splitlines()]
ONE = {"documents": ["Graph colouring is hard."]}


@pytest.fixture(scope="module")
def client(server):
    with httpx2.Client(base_url=server, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def guarded():
    limits = ["--max-body", 1, "--max-batch", 2, "--max-queue", 3]
    with (
        serving("--model", "tfidf", "--token", "sesame", *limits) as address,
        httpx2.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        client.headers["Authorization"] = "Bearer sesame"
        yield client


@pytest.mark.parametrize(
    "options",
    [{}, {"model": "copyrnn", "top": 2, "absent": 1}, {"top": "auto", "exclude": ["video search"]}],
)
def test_predict_gives_the_apis_results(client, options):
    asked = dict(options)
    found = keygist.load(asked.pop("model", "default")).predict_many(RECORDS, **asked)
    results = [
        {"id": record["id"], "keyphrases": [phrase.to_dict() for phrase in phrases]}
        for record, phrases in zip(RECORDS, found, strict=True)
    ]
    with ThreadPoolExecutor(4) as pool:
        body = {"documents": RECORDS, **options}
        for reply in pool.map(lambda _: client.post("/v1/predict", json=body), range(4)):
            assert reply.json() == {"results": results}


def test_health_models_and_openapi(client):
    assert client.get("/health").json() == {"status": "ok", "version": keygist.__version__}
    assert client.get("/v1/models").json()["models"][0]["name"] == "default"
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/health", "/v1/models", "/v1/predict", "/v1/predict/file"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "documents: Field required"),
        ({"documents": [{"title": 3}]}, "documents.0.title"),
        ({"documents": [{"notes": "a"}]}, "no 'title'"),
        (ONE | {"top": -1}, "top"),
        (ONE | {"tops": 1}, "tops"),
        (ONE | {"diversity": 2}, "from 0 to 1"),
        (ONE | {"model": str(ROOT / "tests/saved/v1/model")}, "unknown model"),
        (ONE | {"vocabulary": str(ROOT / "README.md")}, "vocabulary"),
    ],
)
def test_a_bad_request_names_its_fault_and_opens_no_path(client, body, message):
    reply = client.post("/v1/predict", json=body)
    assert reply.status_code == 422
    assert message in reply.json()["detail"]


def test_broken_json_and_half_a_character(client):
    def post(content):
        headers = {"Content-Type": "application/json"}
        return client.post("/v1/predict", content=content, headers=headers)

    assert post("{").status_code == 422
    assert post("[" * 100_000).status_code in (400, 422)
    reply = post('{"documents": [{"id": "a", "text": "Graph \\ud83d colouring"}]}')
    assert reply.json()["results"][0]["keyphrases"]


def test_an_upload_gives_results_or_a_file(client):
    def upload(text, **form):
        return client.post("/v1/predict/file", files={"file": ("../my list.csv", text)}, data=form)

    reply = upload(EXPORTS["scopus.csv"] + "1,2,3,4,5,6\n", top="1", absent="0").json()
    assert [result["title"] for result in reply["results"]] == [paper[0] for paper in PAPERS]
    assert [len(result["keyphrases"]) for result in reply["results"]] == [1, 1]
    assert reply["errors"][0].startswith("my_list.csv:4: 6 cells")
    assert upload(EXPORTS["scopus.csv"], format="ris").text.count("TY  - ") == 2
    assert upload("").json() == {"detail": "my_list.csv: is empty"}


def test_the_token(guarded):
    assert guarded.post("/v1/predict", json=ONE).status_code == 200
    wrong = {"Authorization": "Bearer barley"}
    assert guarded.post("/v1/predict", json=ONE, headers=wrong).status_code == 401
    assert guarded.get("/v1/models", headers=wrong).status_code == 401
    assert guarded.get("/health", headers=wrong).status_code == 200


def test_an_open_address_without_a_token_warns():
    warn_if_open("127.0.0.1", None)
    warn_if_open("0.0.0.0", "sesame")
    with pytest.warns(keygist.KeygistWarning, match="give --token"):
        warn_if_open("0.0.0.0", None)


def test_the_limits_on_body_and_batch(guarded):
    large = json.dumps({"documents": ["a" * 1_100_000]}).encode()
    assert guarded.post("/v1/predict", content=large).status_code == 413
    assert guarded.post("/v1/predict", content=iter([large])).status_code == 413
    assert guarded.post("/v1/predict", json={"documents": ["a"] * 3}).status_code == 422
    table = {"file": ("a.csv", "title\nA\nB\nC\n")}
    assert guarded.post("/v1/predict/file", files=table).status_code == 422
    assert guarded.post("/v1/predict", json=ONE | {"model": "kea"}).status_code == 422


def test_a_full_queue_refuses_and_then_recovers(guarded):
    def status():
        return guarded.post("/v1/predict", json=ONE).status_code

    head = (
        "POST /v1/predict HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer sesame\r\n"
        "Content-Length: 9\r\nExpect: 100-continue\r\n\r\n"
    )
    place = "127.0.0.1", urlsplit(str(guarded.base_url)).port
    with ExitStack() as stack:
        for _ in range(3):
            slow = stack.enter_context(socket.create_connection(place))
            slow.sendall(head.encode())
            assert b"100 Continue" in slow.recv(99)
        assert status() == 503
        assert guarded.get("/health").status_code == 200
    wait_until(lambda: status() == 200)


def test_inference_leaves_the_event_loop_free(monkeypatch):
    began, may_end, predict = threading.Event(), threading.Event(), Service.predict

    def held(service, request):
        began.set()
        assert may_end.wait(30)
        return predict(service, request)

    monkeypatch.setattr(Service, "predict", held)
    with TestClient(create_app(["tfidf"])) as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.post, "/v1/predict", json=ONE)
        assert began.wait(30)
        assert client.get("/health").status_code == 200
        may_end.set()
        assert waiting.result().status_code == 200


def test_a_port_in_use_is_one_line(server, fails):
    assert "cannot listen" in fails("serve", "--model", "tfidf", "--port", urlsplit(server).port)


@pytest.mark.skipif(not shutil.which("curl"), reason="the page's upload needs curl")
def test_the_docs_examples(server, tmp_path):
    run_examples(ROOT / "docs" / "server.md", tmp_path, {"http://127.0.0.1:8000": server})
    assert len(list(keygist.read_documents(tmp_path / "tagged.xlsx"))) == 3
