"""Keeping text from being taken for a formula, in a way that reading undoes."""

import re

_is_formula = re.compile(r"'*(?:[\t\r]|\s*[-+=@])").match
_is_number = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?|-").fullmatch


def guarded(cell: str) -> str:
    return "'" + cell if _is_formula(cell) and not _is_number(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and guarded(cell[1:]) == cell else cell
