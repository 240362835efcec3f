"""The user's own tokenizers, behind one interface. Nothing in an index depends on them."""

import os
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from substrindex.arguments import one_of
from substrindex.errors import InputError, OptionError, missing_extra

_JAPANESE_TAGS = {
    "surname": "名詞,固有名詞,人名,姓",
    "given-name": "名詞,固有名詞,人名,名",
    "person": "名詞,(固有名詞,)?人名",
    "place": "名詞,(固有名詞,)?地[名域]",
    "organization": "名詞,(固有名詞,)?組織",
    "proper-noun": "名詞,固有名詞",
    "verbal-noun": "名詞,(普通名詞,)?サ変",
    "adjectival-noun": "形状詞,(一般|タリ)|名詞,形容動詞語幹",
    "number": "名詞,数",
    "affix": "接頭|接尾辞,(名詞|形状詞)|名詞,接尾",
    "noun": "名詞,(?!非自立|代名詞|助動詞語幹|特殊)",
    "adverb": "副詞",
    "interjection": "感動詞",
    "verb": "動詞|接尾辞,動詞",
    "adjective": "形容詞|接尾辞,形容詞",
    "mark": "(補助)?記号|空白",
}
"""How the tags of IPAdic, UniDic and JUMAN begin, for each part of speech. The first match counts."""
JIEBA_TAGS = {
    "person": "nr",
    "place": "ns",
    "organization": "nt",
    "proper-noun": "nz",
    "verbal-noun": "vn",
    "noun": "n",
    "verb": "v",
    "adjective": "a",
    "adverb": "d",
    "interjection": "e",
    "number": "m",
}
FUNCTION_WORD = "function-word"
_UNFIT_FOR_MECAB = re.compile("[\0\t\n]")


class Token(NamedTuple):
    start: int
    end: int
    is_known: bool
    """Whether the dictionary has it, as against its being guessed."""
    pos: str


class Tokenizer(ABC):
    name: str
    dictionary: str
    """Which one it reads, for the user to check."""

    def tokens(self, text: str) -> list[Token]:
        return self.tokens_over(text, 0, len(text))

    @abstractmethod
    def tokens_over(self, text: str, start: int, end: int) -> list[Token]:
        """Those that overlap a stretch of the text. Describing a token takes longer than finding it."""


class MecabNode(NamedTuple):
    surface: str
    is_known: bool
    left_id: int
    right_id: int
    features: str


class Mecab(Tokenizer):
    name = "mecab"

    def __init__(self, dictionaries: Sequence[str], system_only: bool) -> None:
        self._fugashi = _imported("fugashi", self.name)
        users = [each for each in dictionaries if Path(each).is_file()]
        folder = self._folder([each for each in dictionaries if each not in users])
        self.dictionary = " and ".join([folder, *([] if system_only else users)])
        line = r"%m\t%s\t%phl\t%phr\t%H\n"
        options = ["-r", os.devnull, "-d", folder, "-O", "", "-F", line, "-U", line, "-E", r"\n"]
        self._tagger = self._opened(options + ([] if system_only or not users else ["-u", ",".join(users)]))
        if self._tagger.dictionary_info[0]["charset"].lower().replace("-", "") != "utf8":
            raise OptionError(f"{folder} is not a UTF-8 dictionary; name one that is with --dictionary")

    def _folder(self, named: list[str]) -> str:
        """The one named, or else the one that fugashi would take: a UniDic package, and then that of mecabrc."""
        if len(named) > 1:
            raise OptionError(f"{named[0]} and {named[1]} are not user dictionary files; name one system dictionary")
        if named and Path(named[0]).is_dir():
            return named[0]
        for package in [each.replace("-", "_") for each in named] or ["unidic", "unidic_lite"]:
            if package in ("unidic", "unidic_lite", "ipadic") and find_spec(package):
                folder: str = import_module(package).DICDIR
                if Path(folder, "sys.dic").exists():
                    return folder
        if named:
            raise InputError(f"{named[0]}: no such dictionary; give a folder, a .dic file, or a package such as ipadic")
        try:
            return str(Path(self._fugashi.GenericTagger(quiet=True).dictionary_info[0]["filename"]).parent)
        except RuntimeError:
            raise missing_extra("MeCab", self.name) from None

    def _opened(self, options: list[str]) -> Any:
        try:
            return self._fugashi.GenericTagger(shlex.join(options), quiet=True)
        except RuntimeError as error:
            raise InputError(
                f"MeCab cannot load {self.dictionary}; give --dictionary a folder with a sys.dic, "
                "and only user dictionaries that were compiled for it"
            ) from error

    def nodes(self, text: str) -> list[MecabNode]:
        return [MecabNode(row[0], row[1] == "0", int(row[2]), int(row[3]), row[4]) for row in self._rows(text)]

    def _rows(self, text: str) -> Iterator[list[str]]:
        lines = self._tagger.parse(_UNFIT_FOR_MECAB.sub(" ", text)).split("\n")
        return (row for line in lines if len(row := line.split("\t", 4)) == 5)

    def tokens_over(self, text: str, start: int, end: int) -> list[Token]:
        tokens, right = [], 0
        for surface, status, _, _, features in self._rows(text):
            left = max(text.find(surface, right), right)
            right = left + len(surface)
            if left >= end:
                break
            if right > start:
                tokens.append(Token(left, right, status == "0", japanese_pos(",".join(features.split(",", 4)[:4]))))
        return tokens


class Sudachi(Tokenizer):
    name = "sudachi"

    def __init__(self, dictionaries: Sequence[str], system_only: bool) -> None:
        sudachipy = _imported("sudachipy", self.name)
        settings = [each for each in dictionaries if each.endswith(".json")]
        systems = [each for each in dictionaries if each in ("small", "core", "full")]
        users = [str(Path(each).absolute()) for each in dictionaries if each not in settings + systems]
        if len(systems) > 1 or (settings and len(dictionaries) > 1):
            raise OptionError("give --dictionary one sudachi.json, or one of small, core and full with .dic files")
        if not (settings or systems or find_spec("sudachidict_core")):
            raise missing_extra("Sudachi", self.name)
        self.dictionary = " and ".join([*(settings or systems or ["core"]), *([] if system_only else users)])
        config = sudachipy.Config(system=(systems or ["core"])[0], user=[] if system_only else users)
        try:
            opened = sudachipy.Dictionary(config=settings[0] if settings else config)
        except Exception as error:  # It raises its own errors, Python's, and bare ones.
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"Sudachi cannot load {self.dictionary} ({cause}); check --dictionary") from error
        self._tokenizer = (getattr(opened, "tokenizer", None) or opened.create)()
        self._system_only = system_only

    def tokens_over(self, text: str, start: int, end: int) -> list[Token]:
        return [
            Token(each.begin(), each.end(), self._knows(each), japanese_pos(",".join(each.part_of_speech()[:4])))
            for each in self._tokenizer.tokenize(text)
            if each.begin() < end and each.end() > start and each.surface().strip()
        ]

    def _knows(self, morpheme: Any) -> bool:
        return not morpheme.is_oov() and not (self._system_only and morpheme.dictionary_id() > 0)

    def normal_form(self, word: str) -> str:
        """The dictionary's own, where it has the word."""
        found = self._tokenizer.tokenize(word)
        return str(found[0].normalized_form()) if len(found) == 1 and self._knows(found[0]) else word


class Jieba(Tokenizer):
    name = "jieba"

    def __init__(self, dictionaries: Sequence[str], system_only: bool) -> None:
        self._tokenizer = _imported("jieba", self.name).Tokenizer()
        # Left to itself, it logs to stderr and trusts a cache in the folder that all users share.
        self._tokenizer.FREQ, self._tokenizer.total = self._tokenizer.gen_pfdict(self._tokenizer.get_dict_file())
        self._tokenizer.initialized = True
        with self._tokenizer.get_dict_file() as file:
            cells = file.read().decode().split()
        self._tags = dict(zip(cells[::3], cells[2::3], strict=True))
        users = [] if system_only else dictionaries
        for path in users:
            try:
                with Path(path).open("rb") as file:
                    self._tokenizer.load_userdict(file)
            except (OSError, ValueError) as error:
                raise InputError(f"jieba cannot load {path}; give --dictionary a user dictionary in UTF-8") from error
        self.dictionary = " and ".join(["its own dictionary", *users])

    def tokens_over(self, text: str, start: int, end: int) -> list[Token]:
        return [
            Token(left, right, bool(self._tokenizer.FREQ.get(word)), _jieba_pos(self._tags.get(word, "n")))
            for word, left, right in self._tokenizer.tokenize(text)
            if left < end and right > start and word.strip()
        ]

    def least_frequency(self, word: str) -> int:
        """With which the word beats its parts."""
        return int(self._tokenizer.suggest_freq(word))


TOKENIZERS: dict[str, type[Mecab | Sudachi | Jieba]] = {"mecab": Mecab, "sudachi": Sudachi, "jieba": Jieba}

DictionarySource = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def open_tokenizer(name: str, dictionaries: DictionarySource = (), *, system_only: bool = False) -> Tokenizer:
    """system_only: user dictionaries are left out."""
    one_of(name, "--unknown-to", TOKENIZERS)
    listed = [dictionaries] if isinstance(dictionaries, str | os.PathLike) else dictionaries
    return TOKENIZERS[name]([os.fspath(each) for each in listed], system_only)


def _imported(package: str, extra: str) -> ModuleType:
    try:
        return import_module(package)
    except ImportError:
        raise missing_extra(f"Asking {extra}", extra) from None


@cache
def japanese_pos(tag: str) -> str:
    return next((pos for pos, start in _JAPANESE_TAGS.items() if re.match(start, tag)), FUNCTION_WORD)


@cache
def _jieba_pos(tag: str) -> str:
    others = FUNCTION_WORD if tag[0] in "ucpyr" else "noun"
    return next((pos for pos, start in JIEBA_TAGS.items() if tag.startswith(start)), others)
