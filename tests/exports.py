"""Two made-up papers, as each database and reference manager would export them."""

import csv
import io
import json

PAPERS = [
    (
        "Soil erosion under Müller's terraces",
        'We measure soil erosion, on "steep" terraces; runoff falls by 40%.',
        ("soil erosion", "terrace farming"),
    ),
    ("Kalman filters track drones", "", ("Kalman filter", "drones")),
]
(T1, A1, _), (T2, _, _) = PAPERS
K1, K2 = ("; ".join(keywords) for _, _, keywords in PAPERS)


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def table(title, abstract, keywords, other):
    """`other` has index terms, which are not gold."""
    return [
        [other, title, "Year", abstract, keywords],
        ["Soils; Farms", T1, "2021", A1, K1],
        ["Aircraft", T2, "2022", "", K2],
    ]


SCOPUS = table("Title", "Abstract", "Author Keywords", "Index Keywords")
OBJECTS = [{"title": t, "abstract": a, "keyphrases": k} for t, a, k in PAPERS]
BIBTEX = r"""% Saved by a reference manager
@string{geo = "Soil Letters"}

@Article{terraces,
  author   = {M{\"u}ller, Eva and Diaz, Ana},
  title    = {{Soil} erosion under M{\"u}ller's
              terraces},
  journal  = geo,
  abstract = {We measure soil erosion, on "steep" terraces; runoff falls by 40\%.},
  keywords = {soil erosion, terrace farming},
}

@inproceedings{drones, TITLE = "Kalman filters " # "track drones",
  keywords = "Kalman filter; drones"}
"""
RIS = f"""TY  - JOUR
AU  - Müller, Eva
TI  - {T1}
AB  - We measure soil erosion, on "steep" terraces;
runoff falls by 40%.
KW  - soil erosion
KW  - terrace farming
C7  - 1042
ER  -

TY  - CONF
T1  - {T2}
KW  - Kalman filter
drones
ER  -
"""
EXPORTS = {
    "scopus.csv": delimited(SCOPUS, quoting=csv.QUOTE_ALL),
    "ieee.csv": delimited(table("Document Title", "Abstract", "Author Keywords", "IEEE Terms")),
    "zotero.csv": delimited(table("Title", "Abstract Note", "Manual Tags", "Automatic Tags")),
    "shouting.csv": delimited(table("TITLE", "ABSTRACT", "KEYWORDS", "NOTES"), ";"),
    "wos.tsv": delimited(
        table("Article Title", "Abstract", "Author Keywords", "Keywords Plus"), "\t"
    ),
    "savedrecs.txt": "".join("\t".join(row) + "\t\n" for row in table("TI", "AB", "DE", "ID")),
    "lines.jsonl": "".join(json.dumps(record) + "\n" for record in OBJECTS),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "items": OBJECTS}, indent=2),
    "kp20k.json": "".join(
        json.dumps({"title": t, "abstract": a, "keyword": ";".join(k)}) + "\n" for t, a, k in PAPERS
    ),
    "library.bib": BIBTEX,
    "scopus.bib": "Scopus\nEXPORT DATE: 2 May 2024\n\n"
    + BIBTEX.replace("keywords =", "source = {Scopus}, keywords = {Farms}, author_keywords ="),
    "library.ris": RIS,
    "tagged.txt": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, E
   Diaz, A
TI Soil erosion under
   Müller's terraces
DE soil erosion; terrace
   farming
ID SOILS; FARMS
AB {A1}
UT WOS:1
ER

PT C
TI {T2}
DE {K2}
ER

EF
""",
    "pubmed.nbib": f"""PMID- 11
TI  - Soil erosion under Müller's
      terraces
AB  - {A1}
MH  - *Soil
OT  - soil erosion
OT  - terrace farming

PMID- 12
TI  - {T2}
OT  - Kalman filter
OT  - drones
""",
}


def papers_in(documents):
    return [(d.title, d.abstract, d.keyphrases and tuple(d.keyphrases)) for d in documents]


def saved(folder, name, content=None):
    content = EXPORTS[name] if content is None else content
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name
