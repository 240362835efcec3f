"""The conventions that tables and stores share: how words are written, and which examples are kept."""

from substrindex.corpus.normalization import normalize

CASES = ("が", "を", "に", "へ", "と", "で", "から", "より", "まで")
EXAMPLES = 2
DEFAULT_PATH = "verbs.h5"


def normalized(word: str) -> str:
    return normalize(word, "nfkc").strip()


def join_case(noun: str, case: str) -> str:
    return f"{noun}-{case}"


def with_example(examples: tuple[str, ...], sentence: str) -> tuple[str, ...]:
    """The shortest sentences are kept: they are the easiest to read, and do not depend on the order of the input."""
    return tuple(sorted({*examples, sentence}, key=lambda each: (len(each), each))[:EXAMPLES])
