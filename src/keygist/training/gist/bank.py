"""Choosing the bank's phrases, and the way to write each."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from keygist.methods.gist.bank import Bank
from keygist.methods.gist.passage import MAX_WORDS
from keygist.methods.gist.tally import Tally
from keygist.text.keys import Keys, stem_key
from keygist.text.languages import Language
from keygist.text.phrases import reads_as_phrase, stutters
from keygist.text.tokens import HYPHENS, Case

LEAST_RECORDS = 2  # one author's phrase is seldom another's, and may be private
_LONGEST_ACRONYM = 5  # letters; a longer word in capitals is shouted

EMPTY_BANK = Bank(np.zeros(1, np.uint64), np.zeros((0, MAX_WORDS), "u1"), np.zeros(0, np.uint8))


def grown(
    bank: Bank, gold: Iterable[tuple[int, str]], phrases: Tally, names: Keys, language: Language
) -> Bank:
    """`bank`, and after its phrases the new ones among `gold`, commonest first.

    `names` are the words that keep a first capital.
    """
    totals = phrases.counts[:, 1:].sum(1)
    wanted = (totals >= LEAST_RECORDS) & (bank.phrase_numbers.of(phrases.keys) < 0)
    counts = dict(zip(phrases.keys[wanted].tolist(), totals[wanted].tolist(), strict=True))
    variants: dict[int, Counter[str]] = defaultdict(Counter)
    for key, text in gold:
        if key in counts:
            variants[key][text] += 1
    numbers = {stem: number for number, stem in enumerate(bank.stems.tolist())}
    rows, lines, capitalised = [], [], set(names.tolist())
    for key in sorted(variants, key=lambda key: -counts[key]):
        form = _usual_form(variants[key], capitalised, language)
        parts = language.pattern.split(form)  # gap, token, ..., gap
        tokens = list(map(language.token_of, parts[1::2]))
        tied = [gap in HYPHENS for gap in parts[:-1:2]]
        if (
            len(tokens) <= MAX_WORDS
            and reads_as_phrase(tokens, tied)
            and not stutters(tokens, tied)
        ):
            row = [numbers.setdefault(stem_key(token.stem), len(numbers)) for token in tokens]
            rows.append(row + [0] * (MAX_WORDS - len(row)))
            lines.append("".join(parts).strip() + "\n")
    words = np.concatenate([bank.words, np.array(rows, np.int64).reshape(-1, MAX_WORDS)])
    return Bank(
        np.array(list(numbers), np.uint64),
        words.astype(np.min_scalar_type(len(numbers))),
        np.frombuffer(bank.text.tobytes() + "".join(lines).encode(), np.uint8),
    )


def _usual_form(variants: Counter[str], names: set[int], language: Language) -> str:
    """The commonest wording, with the capitals of running text and not of a list of keywords."""
    wordings: Counter[str] = Counter()
    for text, count in variants.items():
        wordings[text.lower()] += count
    ((wording, _),) = wordings.most_common(1)
    same = [text for text, _ in variants.most_common() if text.lower() == wording]
    splits = [language.pattern.split(text) for text in same]
    parts = splits[0]
    for place in range(1, len(parts), 2):
        forms = [split[place] for split in splits if len(split) == len(parts)]
        parts[place] = _word_form(forms, names, language)
    return "".join(parts)


def _word_form(forms: list[str], names: set[int], language: Language) -> str:
    word = forms[0].lower()
    token = language.token_of(word)
    if stem_key(token.word) not in names and not (token.is_stop and forms[0].isupper()):
        return word
    for form in forms:
        is_shouted = form.isupper() and sum(map(str.isalpha, form)) > _LONGEST_ACRONYM
        if language.token_of(form).case is Case.MIXED and not is_shouted:
            return form
    return forms[0] if all(map(str.isupper, forms)) else word.capitalize()
