"""A language is its stemmer and its function words."""

import threading
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

import regex
import Stemmer

from keygist.errors import InputError
from keygist.text.stopwords import STOP_WORDS, stop_words_of
from keygist.text.tokens import CACHED_WORDS, TOKEN, Token, describe

# Snowball's languages, by ISO 639-1 code.
NAMES = dict(
    pair.split(":")
    for pair in """ar:arabic hy:armenian eu:basque ca:catalan cs:czech da:danish nl:dutch en:english
    eo:esperanto et:estonian fi:finnish fr:french de:german el:greek hi:hindi hu:hungarian
    id:indonesian ga:irish it:italian lt:lithuanian ne:nepali no:norwegian fa:persian pl:polish
    pt:portuguese ro:romanian ru:russian sr:serbian st:sesotho es:spanish sv:swedish ta:tamil
    tr:turkish yi:yiddish""".split()
)
_CODES = {name: code for code, name in NAMES.items()}
# Articles and pronouns that an apostrophe joins to the next word.
_ELISIONS = {
    "fr": "[cdjlmnst]|(?:jus|lors|puis)?qu",
    "it": "[cdlmstv]|un|(?:a|da|de|ne|su|que)ll|quest",
    "ca": "[dlmnst]",
}


class Language:
    def __init__(self, code: str) -> None:
        self.name, self.is_english = NAMES[code], code == "en"
        self.stop_words = STOP_WORDS if self.is_english else stop_words_of(code)
        self.pattern = TOKEN
        if code in _ELISIONS:
            elided = rf"((?i:{_ELISIONS[code]})['\u2019](?=\p{{L}})|"
            self.pattern = regex.compile(elided + TOKEN.pattern[1:], TOKEN.flags)
        self.token_of = lru_cache(maxsize=CACHED_WORDS)(self._token_of)
        self._capital_i = "\u0131" if code == "tr" else "I"
        self._stemmer = Stemmer.Stemmer("porter" if self.is_english else self.name, 0)
        self._lock = threading.Lock()  # a PyStemmer object is not thread-safe

    def stem_of(self, word: str) -> str:
        if len(word) <= 2:
            return word  # or "OS" would be "o"
        with self._lock:
            return str(self._stemmer.stemWord(word.encode(errors="replace").decode())) or word

    def _token_of(self, text: str) -> Token:
        word = unicodedata.normalize("NFKC", text).replace("I", self._capital_i).lower()
        word = word.replace("\u2019", "'").replace("\xad", "").replace("&amp;", "&")
        if not self.is_english:
            word = word.replace("i\u0307", "i")
        return describe(text, word, self.stem_of, self.stop_words)

    def tokenize(self, text: str) -> list[Token]:
        """The tokens of a text, without their offsets."""
        return list(map(self.token_of, self.pattern.findall(text)))

    def stems(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple([self.token_of(word).stem for word in words])


_language = cache(Language)
ENGLISH = _language("en")


def language_named(name: str) -> Language:
    """By its English name or its code, such as `de` or `pt-BR`. The empty name is English."""
    if not name:
        return ENGLISH
    key = str(name).lower().replace("_", "-").partition("-")[0]
    code = _CODES.get(key, "no" if key in ("nb", "nn") else key)
    if code not in NAMES:
        raise InputError(f"unknown language {name!r}; choose from {', '.join(_CODES)}")
    return _language(code)
