"""A tokenizer's user dictionary, from words and what the corpus says of them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from substrindex.arguments import one_of
from substrindex.corpus.normalization import normalize
from substrindex.errors import OptionError, SubstrindexError
from substrindex.exports.dictionary_formats import DICTIONARY_FORMATS, Entry
from substrindex.query.dictionaries.occurrences import as_written
from substrindex.query.dictionaries.parts_of_speech import INFLECTED, PARTS_OF_SPEECH, Tagger
from substrindex.query.dictionaries.readings import TO_KATAKANA, reading_of
from substrindex.query.dictionaries.tokenizers import (
    FUNCTION_WORD,
    DictionarySource,
    Sudachi,
    Tokenizer,
    open_tokenizer,
)
from substrindex.query.index import Index

_PACKAGES = {"mecab": "fugashi", "sudachi": "sudachipy", "jieba": "jieba"}


@dataclass
class DictionaryFile:
    lines: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The words that have no line, by the reason."""
    tokenizer: str = ""
    """The one that told the parts of speech, with its dictionary."""

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)


def user_dictionary(
    index: Index, words: Iterable[str | Mapping[str, Any]], to: str, *, dictionary: DictionarySource = ()
) -> DictionaryFile:
    """The source of a user dictionary: for mecab, sudachi, kuromoji, nori or jieba.

    words: strings, or records with a `string` and perhaps a `pos`, a `reading` and a `normal_form`.
    dictionary: the tokenizer's, if not its default.
    """
    one_of(to, "--to", DICTIONARY_FORMATS)
    format_, view = DICTIONARY_FORMATS[to], index.stored_view()
    tokenizer = _tokenizer_for(to, dictionary)
    tagger = Tagger(view, tokenizer) if tokenizer else None
    file = DictionaryFile(tokenizer=f"{tokenizer.name} with {tokenizer.dictionary}" if tokenizer else "")
    entries: dict[str, Entry] = {}
    with index.store.steady():
        for word in words:
            given = {"string": word} if isinstance(word, str) else dict(word)
            string, pos, reading = given["string"].strip(), _checked_pos(given), _checked_reading(given)
            normal_form = given.get("normal_form") or string
            if isinstance(tokenizer, Sudachi) and to == "sudachi":
                normal_form = tokenizer.normal_form(normal_form)
            if not string or format_.unfit.search(string):
                reason = format_.why_unfit
            else:
                reason = _needless(tokenizer, to, string, normal_form, given) if tokenizer else ""
            if reason:
                file.left_out.setdefault(reason, []).append(string)
                continue
            pos = pos or (tagger.pos(given.get("normal_form") or string) if tagger else "proper-noun")
            entry = Entry(string, normal_form, pos, reading or reading_of(view.text, string), index.count(string))
            # Most tokenizers match the very characters.
            for spelling in (string, *as_written(view.text, string)):
                if not format_.unfit.search(spelling):
                    entries.setdefault(format_.key(spelling), entry._replace(string=spelling))
    file.lines = [format_.line(entry, tokenizer) for entry in entries.values()]
    return file


def _tokenizer_for(to: str, dictionary: DictionarySource) -> Tokenizer | None:
    """User dictionaries are left out, since the file that is being written may be the source of one."""
    names = DICTIONARY_FORMATS[to].tokenizers
    if dictionary and not names:
        raise OptionError(f"--dictionary is a tokenizer's, and none is asked for {to}; drop it")
    if to == "mecab" or dictionary:
        return open_tokenizer(names[0], dictionary, system_only=True)
    for name in names:
        if find_spec(_PACKAGES[name]):
            with suppress(SubstrindexError):
                return open_tokenizer(name, system_only=True)
    return None


def _needless(tokenizer: Tokenizer, to: str, string: str, normal_form: str, given: Mapping[str, Any]) -> str:
    """Why a line would do only harm, if it would: it would hide the dictionary's own, which knows more."""
    tokens, is_variant = tokenizer.tokens(string), "normal_form" in given
    if not tokens or not all(token.is_known for token in tokens):
        return ""
    if is_variant and to != "jieba" and tokens[-1].pos in (*INFLECTED, FUNCTION_WORD):
        return "that inflect or end in a particle"
    if tokenizer.name != to or len(tokens) > 1 or given.get("pos") or given.get("reading"):
        return ""
    changes_form = is_variant and isinstance(tokenizer, Sudachi) and tokenizer.normal_form(string) != normal_form
    return "" if changes_form else f"that {to} has already"


def _checked_pos(given: Mapping[str, Any]) -> str:
    pos = re.sub("[ _]", "-", normalize(given.get("pos") or "", "nfkc-casefold").strip())
    if pos:
        one_of(pos, f"the pos of {given['string']}", PARTS_OF_SPEECH)
    return pos


def _checked_reading(given: Mapping[str, Any]) -> str:
    reading = re.sub(r"[\s・]", "", normalize(given.get("reading") or "", "nfkc")).translate(TO_KATAKANA)
    if not re.fullmatch("[ァ-ヺー]*", reading):
        raise OptionError(f"the reading of {given['string']} is {given['reading']!r}; write it in kana, or not at all")
    return reading
