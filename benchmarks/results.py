"""Rebuild the default model's tables and both papers', in the docs' results page.

    python benchmarks/results.py DATA [--work DIR] [--only gist|meng|zhou|bundled]

Needs the `train` and `benchmark` extras. Models and predictions are kept in the work folder, so
that the same command goes on after an interruption. Remove it after a change to a method's code.
"""

import argparse
from pathlib import Path

from tables import gist, meng, zhou
from tables.calibration import draw_reliability
from tables.page import fill_page
from tables.plot import draw
from tables.workshop import Workshop

import keygist

ROOT = Path(__file__).parent.parent
PARTS = {
    "gist": gist.tables,
    "meng": meng.tables,
    "zhou": zhou.tables,
    "bundled": zhou.corpus_tables,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/ and corpus/")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "tables")
    parser.add_argument("--predictions", type=Path, help="keep them here, not in the work folder")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "results.md")
    parser.add_argument("--only", choices=PARTS, help="one part")
    arguments = parser.parse_args()
    workshop = Workshop(arguments.data, arguments.work, arguments.predictions)
    tables = {}
    try:
        for part in [arguments.only] if arguments.only else PARTS:
            tables |= PARTS[part](workshop)
    except keygist.KeygistError as error:
        parser.exit(1, f"error: {error}\n")
    print("\n\n".join(tables.values()))
    fill_page(arguments.page, tables)
    if arguments.only in (None, "gist"):
        draw_reliability(workshop, arguments.page.with_name("reliability.svg"))
    if not arguments.only:
        draw(meng.pairs(workshop), zhou.pairs(workshop), arguments.page.with_suffix(".svg"))


if __name__ == "__main__":
    main()
