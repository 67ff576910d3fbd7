"""Text as BibTeX holds it, in both directions."""

import re

from keygist.text.markup import unescaped

_COMMANDS = {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",  # BibTeX counts a brace even after a backslash
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_ESCAPES = _COMMANDS | {mark: "\\" + mark for mark in "&%$#_"}
_MEANINGS = {escape: mark for mark, escape in _ESCAPES.items() if mark in "\\{}~^$"} | {
    r"\{": "{",
    r"\}": "}",
}
_split_at_escapes = re.compile(f"({'|'.join(map(re.escape, _MEANINGS))})").split
_GROUPING = re.compile(r"(\\[A-Za-z]+\{[^{}]*\})|[{}]")  # a command keeps its argument's braces


def to_latex(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_ESCAPES))


def from_latex(text: str) -> str:
    parts = _split_at_escapes(" ".join(text.split()))
    parts[1::2] = [_MEANINGS[escape] for escape in parts[1::2]]
    parts[::2] = [_GROUPING.sub(lambda m: m[1] or "", unescaped(part)) for part in parts[::2]]
    return "".join(parts).strip()
