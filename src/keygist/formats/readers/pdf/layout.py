"""Which lines are the title, the abstract, the keywords and the body."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from keygist.formats.readers import sections
from keygist.formats.readers.pdf.lines import Line

_MARGIN = 0.12  # of a page's height
_LARGER = 1.08  # than the usual size, for a heading
_FRONT_PAGES = 3
_BYLINE = re.compile(
    r"@|\b(?:Universi|Institut|Department|Dept\.|Laborator|College|School of|Faculty|Inc\.|et al\.)"
)
_SMALL_PRINT = re.compile(
    r"Permission to make digital|©|Authorized licensed use|Downloaded from|arXiv:\d"
    r"|(?:ACM )?ISBN \d|\W?Corresponding author|Manuscript received|Authors?.{0,2} address"
)
_is_page_number = re.compile(r"(?i)\W*(?:page )?\d+(?: ?(?:of|/) ?\d+)?\W*").fullmatch

Paragraphs = list[list[str]]


class Parts(NamedTuple):
    title: Paragraphs
    abstract: Paragraphs
    keywords: Paragraphs
    body: Paragraphs


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()


def parts_of(lines: list[Line], stated_title: str) -> Parts:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    # A long list of references may outweigh the body, and is never larger than it.
    usual = max(size for size in sizes if 2 * sizes[size] >= max(sizes.values()))
    at = _title(lines, usual, stated_title)
    title = lines[at.start : at.stop]
    rest = list(_without_heads(lines[at.stop :], lines, title, usual))
    abstract, keywords, body = _front(rest, has_title=bool(title))
    body = list(_without_small_print(_without_back_matter(body, usual), usual))
    return Parts([[line.text for line in title]], *map(_paragraphs, (abstract, keywords, body)))


def _title(lines: list[Line], usual: float, stated: str) -> range:
    """Lines of one size on the first page: those that the file names, or else the largest."""
    first = [line for line in lines if line.page == lines[0].page]
    runs = []
    for _, group in groupby(range(len(first)), lambda at: round(first[at].size)):
        places = list(group)
        runs.append(range(places[0], places[-1] + 1))

    def text_of(run: range) -> str:
        return " ".join(first[at].text for at in run)

    for run in runs if len(wanted := _letters(stated)) > 10 else ():
        if _letters(text_of(run)) == wanted:
            return run
    large = [
        run
        for run in runs
        if first[run.start].size > _LARGER * usual
        and first[run.start].depth < 0.6
        and len(_letters(text_of(run))) > 3
        and len(run) < 7
        and not sections.ABSTRACT.match(text_of(run))
        and not sections.INTRODUCTION.match(text_of(run))
    ]
    # A journal's name may be larger than the title, but is shorter.
    worded = [run for run in large if text_of(run).count(" ") > 2 and "Journal" not in text_of(run)]
    if large:
        largest = max(first[run.start].size for run in large)
        near = [run for run in worded if first[run.start].size > 0.7 * largest]
        near = [run for run in near if not _is_byline(text_of(run))] or large
        return max(near, key=lambda run: first[run.start].size)
    is_title = any(sections.ABSTRACT.match(line.text) for line in first[1:15])
    return range(is_title)


def _is_byline(text: str) -> bool:
    return "@" in text or (text.count(",") > 1 and not re.search(r"\b(?!and)[a-z]{2,}", text))


def _without_heads(
    lines: list[Line], everything: list[Line], title: list[Line], usual: float
) -> Iterator[Line]:
    """A running head or foot is in a margin, and repeats or stands apart."""
    in_margin = [line for line in everything if not _MARGIN < line.depth < 1 - _MARGIN]
    places = {(_letters(line.text), round(line.depth * 50), line.page) for line in in_margin}
    repeats = Counter(place[:2] for place in places)
    named = "".join(_letters(line.text) for line in title)
    for page, group in groupby(lines, lambda line: line.page):
        own = list(group)
        for line in own:
            if _MARGIN < line.depth < 1 - _MARGIN:
                yield line
                continue
            sign = 1 if line.depth < 0.5 else -1
            gaps = [sign * (other.depth - line.depth) / max(line.height, 1e-6) for other in own]
            is_outermost = min(gaps) > -0.5 and (page > 0 or sign < 0)
            stands_apart = not any(0.5 < abs(gap) < 2.2 for gap in gaps)
            text = _letters(line.text)
            is_repeated = repeats[text, round(line.depth * 50)] > 1 or (named and named in text)
            if not (
                _is_page_number(line.text)
                or (is_repeated and (stands_apart or is_outermost or line.size < usual))
                or (is_outermost and stands_apart and line.size < usual)
            ):
                yield line


def _is_prose(line: Line) -> bool:
    words = line.text.split()
    return 5 * sum(map(str.islower, words)) > 2 * len(words) > 8 and not _BYLINE.search(line.text)


def _after(line: Line, heading: re.Pattern[str]) -> list[Line]:
    rest = heading.sub("", line.text, 1)
    return [line._replace(text=rest)] if rest else []


def _front(lines: list[Line], *, has_title: bool) -> tuple[list[Line], list[Line], list[Line]]:
    """The abstract, the keywords and the body. What is between the title and them is authors."""
    front = [line for line in lines if line.page < lines[0].page + _FRONT_PAGES]

    def find(pattern: re.Pattern[str], start: int = 0) -> int | None:
        return next((at for at in range(start, len(front)) if pattern.match(front[at].text)), None)

    heading, opening = find(sections.ABSTRACT), find(sections.INTRODUCTION)
    if heading is not None and opening is not None and opening < heading:
        heading = None
    if heading is None:
        prose = (at for at, line in enumerate(front[:40]) if _is_prose(line))
        start = min(next(prose, 0), len(front) if opening is None else opening) if has_title else 0
        abstract = []
    else:
        start, abstract = heading + 1, _after(front[heading], sections.ABSTRACT)
    ends = [find(mark, start) for mark in (sections.KEYWORDS, sections.FRONT_MATTER)] + [opening]
    end = min((at for at in ends if at is not None), default=None)
    if end is None or end - start > 80:
        end = start if heading is None else _paragraph_end(front, start)
    abstract += front[start:end]

    keywords, rest = [], end
    if (listed := find(sections.KEYWORDS)) is not None and (opening is None or listed < opening):
        keywords = _after(front[listed], sections.KEYWORDS)
        stop = _list_end(front, listed + 1, keywords)
        keywords += front[listed + 1 : stop]
        rest = stop if listed == end else rest
    if opening is not None and opening - end < 60:
        rest = max(opening, end)
    return abstract, keywords, lines[rest:]


def _paragraph_end(lines: list[Line], start: int) -> int:
    ends = (at for at in range(start + 1, len(lines)) if _opens_paragraph(lines[at - 1], lines[at]))
    return next(ends, len(lines))


def _list_end(lines: list[Line], start: int, begun: list[Line]) -> int:
    marks = sections.ABSTRACT, sections.INTRODUCTION, sections.FRONT_MATTER, _SMALL_PRINT
    for at in range(start, min(start + 8, len(lines))):
        is_first = at == start and not begun
        if any(mark.match(lines[at].text) for mark in marks):
            return at
        if not is_first and (
            _opens_paragraph(lines[at - 1], lines[at]) or lines[at - 1].text[-1] == "."
        ):
            return at
    return min(start + (not begun), len(lines))


def _without_back_matter(lines: list[Line], usual: float) -> list[Line]:
    """References end at the next large heading, as in a book. A table of contents has none."""
    kept, is_left_out = [], False
    for at, line in enumerate(lines):
        if sections.BACK_MATTER.match(line.text) and (at > len(lines) / 10 or len(lines) < 200):
            is_left_out = True
        elif line.size > _LARGER * usual or sections.APPENDIX.match(line.text):
            is_left_out = is_left_out and line.text.endswith((".", ","))
        if not is_left_out:
            kept.append(line)
    return kept


def _without_small_print(lines: list[Line], usual: float) -> Iterator[Line]:
    """The first page's footnotes, and notices anywhere."""
    for line in lines:
        is_footnote = line.page == 0 and line.depth > 0.6 and line.size < 0.9 * usual
        if not (is_footnote or _SMALL_PRINT.match(line.text)):
            yield line


def _opens_paragraph(before: Line, line: Line) -> bool:
    if abs(line.size - before.size) > 0.6:
        return True
    return line.page == before.page and line.depth - before.depth > 1.75 * line.height


def _paragraphs(lines: list[Line]) -> Paragraphs:
    """A line that is short and has no mark at its end is a heading, a caption or a table's row."""
    paragraphs: Paragraphs = []
    full = sorted(len(line.text) for line in lines)[len(lines) * 2 // 3] if lines else 0
    for before, line in zip([None, *lines], lines, strict=False):
        goes_on = before and line.text[:1].islower() and abs(line.size - before.size) <= 0.6
        if not goes_on and (
            not before or _opens_paragraph(before, line) or len(before.text) < 0.7 * full
        ):
            paragraphs.append([])
        paragraphs[-1].append(line.text)
    return paragraphs
