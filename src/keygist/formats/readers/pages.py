"""Plain text, Markdown and HTML, each of which is one document."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from keygist.errors import InputError
from keygist.formats.readers import sections
from keygist.formats.readers.columns import split_keywords
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source

_UNREAD = frozenset(
    "script style noscript template svg math nav aside footer pre button select textarea".split()
)
_UNREAD_ROLES = ("navigation", "banner", "contentinfo", "complementary", "doc-bibliography")
_INLINE = frozenset(
    """a abbr b bdi cite code del dfn em font i ins kbd mark q s small span strong sub sup time tt u
    var wbr""".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_UNCLOSED = frozenset("p li dd dt td th tr option".split())  # their end tags may be left out
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_FRONT_MATTER = re.compile(r"---\r?\n(?=[\w-]+:)(.*?)\r?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_SETTING = re.compile(r"^(title|abstract|keywords):[ \t]*[|>]?-?(.*(?:\n[ \t-].*)*)", re.MULTILINE)


def read_text(source: Source, reading: Reading) -> Iterator[Record]:
    yield sections.file_record("", source.text(is_one_record=True))


def read_html(source: Source, reading: Reading) -> Iterator[Record]:
    yield _page(source.text(is_one_record=True), {})


def read_markdown(source: Source, reading: Reading) -> Iterator[Record]:
    from markdown_it import MarkdownIt

    text, stated = source.text(is_one_record=True).replace("\xa0", " "), {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        for name, value in _SETTING.findall(front[1]):
            listed = re.sub(r"\n\s*- ", ";", value).strip().strip("[]\"'")
            stated[name] = re.sub("[\"']", "", listed) if name == "keywords" else listed
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    yield _page(parser.render(text), stated)


class _Block(NamedTuple):
    text: str
    level: int  # of a heading, or 0
    in_main: bool


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[_Block] = []
        self.meta: dict[str, list[str]] = {}
        self._parts: list[str] = []
        self._open: Counter[str] = Counter()
        self._unread: tuple[str, int] | None = None  # a tag, and how many such were open before
        self._level = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "meta" and (content := given.get("content")):
            self.meta.setdefault((given.get("name") or "").lower(), []).append(content)
        if tag == "br":
            self._parts.append(" ")
        elif tag not in _INLINE:
            self.end_block()
        if tag in _VOID:
            return
        in_main = self._open["main"] or self._open["article"]
        is_hidden = "hidden" in given and tag not in _UNCLOSED
        is_unread = tag in _UNREAD or is_hidden or given.get("role") in _UNREAD_ROLES
        if not self._unread and (is_unread or (tag == "header" and not in_main)):
            self._unread = tag, self._open[tag]
        self._open[tag] += 1
        self._level = _HEADINGS.get(tag, self._level if tag in _INLINE else 0)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE:
            self.end_block()
            self._level = 0
        self._open[tag] = max(self._open[tag] - 1, 0)
        if self._unread == (tag, self._open[tag]):
            self._unread = None

    def handle_data(self, data: str) -> None:
        if not self._unread or (self._unread[0] == "header" and self._level == 1):
            self._parts.append(data)

    def end_block(self) -> None:
        text, self._parts = " ".join("".join(self._parts).split()), []
        if text and self._open["title"]:
            self.meta.setdefault("<title>", []).append(text)
            self._open["title"] = 0
        elif text:
            in_main = bool(self._open["main"] or self._open["article"])
            self.blocks.append(_Block(text, self._level, in_main))

    def first(self, *names: str) -> str:
        return next((self.meta[name][0] for name in names if name in self.meta), "")


def _page(html: str, stated: dict[str, str]) -> Record:
    page = _Page()
    try:
        page.feed(html)
        page.close()
    except AssertionError as error:  # its way to refuse a marked section
        raise InputError(f"broken HTML: {error}") from None
    page.end_block()
    blocks = [block for block in page.blocks if block.in_main] or page.blocks
    heading = next((block.text for block in blocks + page.blocks if block.level == 1), "")
    if sections.ABSTRACT.match(heading) or sections.INTRODUCTION.match(heading):
        heading = ""
    title = stated.get("title") or page.first("citation_title") or heading or page.first("<title>")
    parts = _parts([block for block in blocks if block.text != title])
    abstract = parts["abstract"] or stated.get("abstract") or page.first("citation_abstract")
    keywords = stated.get("keywords") or ";".join(page.meta.get("citation_keywords", ()))
    gold = split_keywords(keywords or parts["keywords"].replace("\n\n", ";"))
    return sections.file_record(title, " ".join(abstract.split(" ")), parts["body"], gold)


def _parts(blocks: list[_Block]) -> dict[str, str]:
    parts: dict[str, list[str]] = {"abstract": [], "keywords": [], "body": [], "unread": []}
    part, part_level = "body", 0
    for text, level, _ in blocks:
        if level and (level <= part_level or sections.INTRODUCTION.match(text)):
            part, part_level = "body", 0
        lead = sections.KEYWORDS.match(text)
        if lead and not level and ":" in lead[0] and not parts["keywords"]:
            parts["keywords"].append(text[lead.end() :])
        elif level and lead and lead.end() == len(text):
            part, part_level = "keywords", level
        elif level and sections.ABSTRACT.fullmatch(text) and len(parts["body"]) < 10:
            part, part_level = "abstract", level
        elif level and sections.BACK_MATTER.match(text):
            part, part_level = "unread", level
        else:
            parts[part].append(text)
    return {name: "\n\n".join(texts) for name, texts in parts.items()}
