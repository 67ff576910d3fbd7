"""Train the bundled tagger on what `label.py` wrote, and say how well it agrees with its teacher.

    python scripts/tagger/train.py FOLDER [--agreement-only]

It trains on FOLDER/*.train.jsonl, and scores every other .jsonl file there.
"""

import argparse
import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn

from keygist import Document
from keygist.text.analysis import Analysis
from keygist.text.languages import ENGLISH
from keygist.text.tagging import FEATURE_ROWS, N_PLACES, WEIGHTS, Tagger, places, spelling_rows
from keygist.text.tokens import Kind

WORDS, WIDTH, HIDDEN = 20_000, 40, 96
EPOCHS, STRETCH, BATCH, RATE = 3, 128, 32, 8e-3  # a batch is so many stretches of tokens
TITLE_WORDS = 30  # a shorter text that ends with no full stop is a title


def labelled(path: Path) -> Iterator[tuple[Analysis, list[str]]]:
    """Each of our tokens takes the tag of the teacher's token in which it starts."""
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        text = record["text"]
        is_title = len(text.split()) < TITLE_WORDS and not text.endswith(".")
        analysis = Analysis(Document(title=text) if is_title else Document(abstract=text))
        starts = [analysis.span(range(at, at + 1)).start for at in range(len(analysis.tokens))]
        tags = [record["tags"][bisect_right(record["starts"], at) - 1] for at in starts]
        kinds = [token.kind for token in analysis.tokens]
        yield analysis, ["." if k >= Kind.BREAK else t for k, t in zip(kinds, tags, strict=True)]


class Network(nn.Module):
    def __init__(self, n_rows: int, n_tags: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(n_rows + 1, WIDTH, mode="sum", padding_idx=n_rows)
        self.places = nn.Embedding(N_PLACES, WIDTH)
        for embedding in (self.table, self.places):
            nn.init.normal_(embedding.weight, std=0.05)
        self.first = nn.Conv1d(WIDTH, HIDDEN, 5, padding="same")
        self.second = nn.Conv1d(HIDDEN, HIDDEN, 5, padding="same")
        self.output = nn.Linear(HIDDEN, n_tags)

    def forward(self, rows: Tensor, where: Tensor) -> Tensor:
        """rows: [stretches, tokens, features]; where: [stretches, tokens]"""
        vectors = self.table(rows.flatten(0, 1)).view(*where.shape, -1) + self.places(where)
        states = self.first(vectors.mT).relu()
        return self.output((states + self.second(states).relu()).mT)


def train(paths: list[Path]) -> None:
    texts, where, wanted = [], [], []
    for analysis, tags in (pair for path in paths for pair in labelled(path)):
        texts += [token.text for token in analysis.tokens]
        where.append(places(analysis))
        wanted += tags
    words = [
        word
        for word, _ in Counter(ENGLISH.token_of(text).word for text in texts).most_common(WORDS)
    ]
    word_rows = {word: FEATURE_ROWS + index for index, word in enumerate(words)}
    tags, no_row = sorted(set(wanted)), FEATURE_ROWS + len(words)

    @cache
    def rows_of(text: str) -> list[int]:
        return [*spelling_rows(text), word_rows.get(ENGLISH.token_of(text).word, no_row)]

    def stretches(values: object) -> Tensor:
        whole = torch.from_numpy(np.array(values))
        return whole[: len(whole) - len(whole) % STRETCH].unflatten(0, (-1, STRETCH))

    rows, where = stretches(list(map(rows_of, texts))), stretches(np.concatenate(where))
    targets = stretches(np.searchsorted(tags, wanted))
    torch.manual_seed(0)
    network = Network(no_row, len(tags))
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(rows)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        inputs = rows[batch]
        inputs[..., -1][torch.rand(inputs.shape[:2]) < 0.02] = no_row  # practice at unknown words
        nn.functional.cross_entropy(network(inputs, where[batch]).mT, targets[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    save(network, words, tags)


def save(network: Network, words: list[str], tags: list[str]) -> None:
    state = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    table = state.pop("table.weight")[:-1]
    state["scales"] = np.abs(table).max(1) / 127
    state["table"] = (table / state["scales"][:, None]).round().astype(np.int8)
    for name in ("first.weight", "second.weight", "output.weight"):
        state[name] = state[name].T.copy()
    state["places"] = state.pop("places.weight")
    listed = {"words": json.dumps(words, separators=(",", ":")), "tags": json.dumps(tags)}
    save_file(state, WEIGHTS, listed)
    WEIGHTS.chmod(0o644)


def report(path: Path, tagger: Tagger) -> None:
    def in_phrases(tag: str) -> str:
        return tag[:2] if tag[:2] in ("NN", "JJ") else ""

    pairs = [
        (ours, theirs)
        for analysis, tags in labelled(path)
        for ours, theirs in zip(tagger.tag(analysis), tags, strict=True)
        if theirs != "."
    ]
    same = np.mean([ours == theirs for ours, theirs in pairs])
    alike = np.mean([in_phrases(ours) == in_phrases(theirs) for ours, theirs in pairs])
    print(f"{path.stem}: {len(pairs):,} words, same tag {same:.1%}, same class {alike:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--agreement-only", action="store_true")
    arguments = parser.parse_args()
    training = sorted(arguments.folder.glob("*.train.jsonl"))
    if not arguments.agreement_only:
        train(training)
    for path in sorted(set(arguments.folder.glob("*.jsonl")) - set(training)):
        report(path, Tagger(WEIGHTS))


if __name__ == "__main__":
    main()
