"""Whether text that was split at its spaces gave words, as `--unit word` takes for granted."""

import re
from collections.abc import Sequence

from substrindex.arrays import Ints

_MOST_SAMPLED = 20_000
_HAN_OR_KANA, _THAI_AND_ITS_LIKE = "[\u3041-\u30ff\u3400-\u9fff]", "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_CLAUSE = re.compile(rf"(?:{_HAN_OR_KANA}.{{0,2}}){{12}}|{_HAN_OR_KANA}{{3}}[、。,!?，！？]|{_THAI_AND_ITS_LIKE}{{20}}")
_LATIN_TAG = (
    "NN[A-Z]{0,2}|VB[A-Z]?|JJ[RS]?|DT|IN|PRP|RB|NOUN|VERB|ADJ|ADP|ADV|DET|PRON|PROPN|PUNCT|AUX|JK[A-Z]|V[VA]|E[CFP]|JX"
)
_TAGGED = {
    # Each kind of word, and the share of the words that only a tagger's output gives it.
    re.compile(r"(?:.*[/_,:])?\w{0,4}(?:[名動助副容]詞|接尾辞|記号)(?:[-,/].*)?|.*,\*,.*|<\w+(?::.*)?>(?:<.*>)+"): 0.04,
    re.compile(rf"(?:.*[/_])?(?:{_LATIN_TAG})(?:[+,].*)?"): 0.1,
    re.compile(r"[^/]+/[A-Za-z]{1,6}"): 0.6,
}
_LEAST_TAGS = 5
_LONGEST_JUDGED = 200


def why_not_words(spellings: Sequence[str], counts: Ints) -> str | None:
    """The cause and the remedy, given the distinct words and how often each occurs."""
    met = counts.nonzero()[0]
    step = len(met) // _MOST_SAMPLED + 1
    # The frequent words come first. Each of the others that is looked at stands for `step` of them.
    weights = dict.fromkeys(met[_MOST_SAMPLED::step].tolist(), step) | dict.fromkeys(met[:_MOST_SAMPLED].tolist(), 1)
    words = {spellings[at]: int(counts[at]) * weight for at, weight in weights.items() if spellings[at].strip()}
    for pattern, share in _TAGGED.items():
        tags = [word for word in words if pattern.fullmatch(word[:_LONGEST_JUDGED])]
        if sum(map(words.__getitem__, tags)) > max(share * sum(words.values()), _LEAST_TAGS) and len(tags) > 1:
            return (
                f"it is a tagger's output, with tags such as {tags[0][:30]!r} among the words; "
                "give the words alone with spaces between, MeCab's own format with --input-format mecab, or CoNLL-U"
            )
    clauses = [word for word in words if _CLAUSE.search(word[:_LONGEST_JUDGED])]
    if 2 * sum(len(word) * words[word] for word in clauses) > sum(len(word) * count for word, count in words.items()):
        return (
            f"it has no spaces between its words, so {clauses[0][:30]!r} would be one; "
            "build without --unit word, or split the text into words first"
        )
    return None
