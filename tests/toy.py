"""A made-up corpus that a tiny network learns in seconds.

Each record names a gadget that no other has, which only copying can give, and uses a tool that
implies a field, which the text never names.
"""

import json
from random import Random

FIELDS = {
    "telescope": "stellar astronomy",
    "microscope": "cell biology",
    "compiler": "program analysis",
    "seismometer": "plate tectonics",
}
FILLERS = ["Results look good.", "Costs stay low.", "Tests ran for 12 days.", "Work goes on."]

TINY = {
    "embedding_width": 16,
    "encoder_width": 12,
    "decoder_width": 24,
    "copy_width": 12,
    "vocabulary_size": 48,
    "generated_words": 24,
    "batch_size": 16,
    "learning_rate": 0.02,
    "muon_rate": 0.02,
    "beam_width": 20,
    "excerpt_share": 0,
}
TINY_TAGGER = {
    "embedding_width": 12,
    "encoder_width": 8,
    "memory_width": 8,
    "batch_size": 8,
    "learning_rate": 0.02,
    "muon_rate": 0.02,
    "epochs": 4,
}
TINY_GIST = {
    "head_width": 2,
    "reader_width": 4,
    "comparisons": 1,
    "topic_width": 8,
    "topic_epochs": 2,
    "batch_size": 16,
    "epochs": 1,
}
QUICK = {"mlm-crf": TINY_TAGGER, "maui": {"leaf_candidates": 5}, "ek-crf": {"iterations": 15}}


def toy_records(count, seed, fields=FIELDS, contexts=False):
    random = Random(seed)
    records = []
    for index in range(count):
        gadget = "".join(random.choice("bdfgklmnprtvz") + random.choice("aiou") for _ in range(4))
        tool = random.choice(sorted(fields))
        sentences = [f"We propose {gadget} sensing.", f"It needs a {tool}."]
        sentences += random.sample(FILLERS, random.randint(0, 3))
        random.shuffle(sentences)
        records.append(
            {
                "id": str(index),
                "title": f"Report {seed}.{index}",
                "abstract": " ".join(sentences),
                "keyphrases": [f"{gadget} sensing", fields[tool]],
            }
        )
        if contexts:
            records[-1]["cited_contexts"] = [f"Others have used {gadget} sensing [3]."]
    return records


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
