"""How well `terms --unknown-to mecab` and `--to mecab` serve: rare katakana words, parts of speech, and whole words.

python -m benchmarks unknown_words INDEX [--list]

--list prints the first 200 words with their cuts, to be judged by reading.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

import substrindex
from substrindex.exports.user_dictionary import user_dictionary
from substrindex.query.dictionaries.parts_of_speech import NAMES, Tagger
from substrindex.query.dictionaries.tokenizers import open_tokenizer


def rare_katakana(index, mecab):
    """The runs of katakana that occur 2 to 4 times, there alone, and are not one known word."""
    text = index.stored_view().text
    whole = text.decode(0, len(text.tree.text))
    runs = [run for run, count in Counter(re.findall("[ァ-ヴ][ァ-ヴー]{2,}", whole)).items() if 2 <= count <= 4]
    runs = [run for run in runs if index.count(run) <= 4]
    guessed = [run for run in runs if [token.is_known for token in mecab.tokens(run)] == [False]]
    cut = [run for run in runs if len(mecab.tokens(run)) > 1]
    listed = {unicodedata.normalize("NFKC", term.string) for term in index.terms(None, unknown_to="mecab", min_count=2)}
    for name, words in (("guesses", guessed), ("cuts up", cut)):
        print(f"katakana seen 2 to 4 times that MeCab {name}: {len(listed & set(words)):,} of {len(words):,} listed")


def parts_of_speech(index, mecab):
    tagger = Tagger(index.stored_view(), mecab)
    tokens = {term.string: mecab.tokens(term.string) for term in index.terms(3000)}
    known = {word: found[0].pos for word, found in tokens.items() if len(found) == 1 and found[0].is_known}
    votes = [(pos, tagger.by_neighbors(word)) for word, pos in known.items()]
    same, names = sum(a == b for a, b in votes), sum((a in NAMES) == (b in NAMES) for a, b in votes)
    usual = Counter(known.values()).most_common(1)[0][1]
    print(
        f"{len(votes):,} known terms by their neighbors: {same / len(votes):.2f} get MeCab's own part of speech", end=""
    )
    print(f" (always the commonest: {usual / len(votes):.2f}), {names / len(votes):.2f} are right as name or not")


def whole_words(index, mecab, found):
    with tempfile.TemporaryDirectory() as folder:
        source, compiled = Path(folder, "user.csv"), Path(folder, "user.dic")
        source.write_text(user_dictionary(index, found, "mecab").text, encoding="utf-8")
        build = [sys.executable, "-c", "from fugashi.cli import build_dict; build_dict()"]
        subprocess.run([*build, "-d", mecab.dictionary, "-u", compiled, source], check=True, capture_output=True)
        taught = open_tokenizer("mecab", compiled)
    cuts = ({term.example[token.start : token.end] for token in taught.tokens(term.example)} for term in found)
    whole = sum(any(term.string in token for token in cut) for term, cut in zip(found, cuts, strict=True))
    print(f"with the user dictionary, {whole:,} of {len(found):,} words are uncut in their examples")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index", type=Path)
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    index, mecab = substrindex.open(options.index), open_tokenizer("mecab")
    if options.list:
        print(*(term.cut for term in index.terms(200, unknown_to="mecab")), sep="  ")
        return
    whole_words(index, mecab, index.terms(1000, unknown_to="mecab"))
    parts_of_speech(index, mecab)
    rare_katakana(index, mecab)


if __name__ == "__main__":
    main()
