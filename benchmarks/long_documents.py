"""What a paper's body adds, what length costs, and what a large vocabulary costs.

    python benchmarks/long_documents.py DATA

Needs the `benchmark` extra.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from commands import cost_of
from markdown_table import print_table
from speed import use_one_core
from tables.page import cell

import keygist

TERMS = 50_000


def accuracy(papers: list[keygist.Document]) -> Iterator[list[str]]:
    abstracts = [replace(paper, body="") for paper in papers]
    for label, documents in (("title and abstract", abstracts), ("with the body", papers)):
        predictions = list(keygist.load().predict_many(documents))
        yield [label, cell(keygist.evaluate(papers, predictions=predictions), "all_f1@10")]


def lengths(papers: list[keygist.Document], work: Path) -> Iterator[list[str]]:
    """Different papers are joined, so that the number of distinct words grows too."""
    for count in (0, 1, 10, 100):
        body = "\n\n".join(paper.body for paper in papers[:count])
        record = {"title": papers[0].title, "abstract": papers[0].abstract, "body": body}
        (work / "long.jsonl").write_text(json.dumps(record), encoding="utf-8")
        cost = cost_of("predict", work / "long.jsonl", "-o", work / "out.jsonl")
        words = len(body.split())
        yield [str(count), f"{words:,}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f} MB"]


def vocabulary(data: Path, work: Path) -> Iterator[list[str]]:
    records = islice(keygist.read_documents(data / "corpus" / "computing.train-0.jsonl.xz"), TERMS)
    counts = Counter(" ".join(p.split()) for record in records for p in record.keyphrases or ())
    terms = work / "terms.txt"
    terms.write_text("\n".join(term for term, _ in counts.most_common(TERMS)), encoding="utf-8")
    command = "predict", data / "benchmarks" / "kp20k.valid.jsonl.xz", "-o", work / "out.jsonl"
    for label, flags in (("none", []), (f"{TERMS:,} terms", ["--vocabulary", terms])):
        cost = cost_of(*command, *flags)
        yield [label, f"{cost.seconds:.1f}", f"{cost.megabytes:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/ and corpus/")
    data = parser.parse_args().data
    use_one_core()
    papers = list(keygist.read_documents(data / "benchmarks" / "semeval-fulltext.test.jsonl.xz"))
    print_table(["", "`all_f1@10`"], accuracy(papers))
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        print_table(
            ["Papers in the body", "Words", "Seconds", "Peak memory"], lengths(papers, work)
        )
        print_table(["Vocabulary", "Seconds", "Peak memory"], vocabulary(data, work))


if __name__ == "__main__":
    main()
