"""Small random corpora with attributes, and slow, obvious answers about them."""

import random
from dataclasses import dataclass
from itertools import pairwise

import substrindex
from substrindex import Document
from substrindex.words.sequence import words_before

WORDS = ["京都", "奈良", "寺", "東大寺", "金閣寺", "を", "の", "に", "建立", "した"]
WORDS += ["ｶﾞｲﾄﾞ", "ガイド", "ＡＢ", "AB", "ab", "㈱", "株", "…", "น้ำ", "か\u3099", "が"]
WORDS += ["12", "2", "、", "。", "walk", "walked"]
GAPS = [*[" "] * 12, "\n", "  ", "\t", " \n\n ", "\u3000"]
RATINGS = {1: [1, "1", " １", "1.0"], 2: [2, 2.0], 5: ["5"], "n/a": ["n/a"], None: [None, ""]}
CONDITIONS = {
    None: lambda rating, shop: True,
    "rating<=2": lambda rating, shop: rating in (1, 2),
    "shop=東|西": lambda rating, shop: shop in ("東", "西"),
    ("rating!=1", "shop!=北"): lambda rating, shop: rating not in (1, None) and shop != "北",
    "rating=": lambda rating, shop: rating is None,
    "rating>9": lambda rating, shop: False,
}


@dataclass
class Made:
    index: substrindex.Index
    unit: str
    texts: list
    ratings: list
    shops: list

    def __post_init__(self):
        text = self.index.stored_view().text
        self.split = lambda string: tuple(text.alphabet.split(string))
        self.symbols = list(map(self.split, self.texts))
        self.join = text.alphabet.gap.join
        # Where the words lie is the word model's business, so it is taken from the index.
        before = [int(words_before(text.words.sequence, at)) for at in range(len(text.tree.text))]
        self.words = []
        for symbols, start in zip(self.symbols, text.documents.tolist(), strict=False):
            cuts = [at for at, each in enumerate(symbols) if each == " " or before[start + at + 1] > before[start + at]]
            self.words.append([(a, b) for a, b in pairwise([*cuts, len(symbols)]) if symbols[a] != " "])

    def selected(self, where):
        return [n for n, pair in enumerate(zip(self.ratings, self.shops, strict=True)) if CONDITIONS[where](*pair)]

    def occurrences(self, string, where=None):
        wanted = self.split(string)
        return [
            (n, at, at + len(wanted))
            for n in self.selected(where)
            for at in range(len(self.symbols[n]))
            if wanted and self.symbols[n][at : at + len(wanted)] == wanted
        ]

    def strings(self, seed, number):
        pick = random.Random(seed)
        found = []
        for symbols in pick.choices([each for each in self.symbols if len(each) > 3], k=number):
            at = pick.randrange(len(symbols) - 2)
            found.append(self.join(symbols[at : at + pick.choice([1, 1, 2, 3])]))
        return [*found, "ない"]


def make(path, unit, grows):
    pick = random.Random(f"{unit}{grows}")
    gaps = GAPS if unit == "word" else [*[""] * 40, *GAPS]
    texts = [
        pick.choice(["", "", " ", "\n"])
        + "".join(pick.choice(WORDS[:10] if pick.random() < 0.5 else WORDS) + pick.choice(gaps) for _ in range(size))
        for size in pick.choices([0, 1, 4, 12, 40], k=120)
    ]
    ratings, shops = pick.choices(list(RATINGS), k=len(texts)), pick.choices("東西北", k=len(texts))
    documents = [
        Document(
            text,
            id=f"d{n}",
            attributes={"shop": shop, "rating": pick.choice(RATINGS[rating])},
            file="a",
            line=1 + n,
            keeps_lines=True,
        )
        for n, (text, rating, shop) in enumerate(zip(texts, ratings, shops, strict=True))
    ]
    options = {"unit": unit, "normalize": "nfkc-casefold" if grows else "nfkc", "view": "adjacent", "clusters": 5}
    index = substrindex.build(documents[:70] if grows else documents, path, **options)
    if grows:  # With some that the index has, which are left out.
        index = substrindex.add([*documents[70:80], *documents[5:20], *documents[80:], documents[0]], path)
    return Made(index, unit, texts, ratings, shops)
