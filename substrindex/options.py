"""The options of a build, and their defaults, which follow from the corpus alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from substrindex.arguments import flag, one_of, whole_number
from substrindex.corpus.alphabet import Unit
from substrindex.corpus.normalization import Normalization, normalize
from substrindex.embedding.recipes import DEFAULT_VIEWS, PAPER_VIEWS, VIEWS
from substrindex.errors import OptionError

_RANGES = {
    "clusters": (1, 20_000),
    "rank": (1, 1024),
    "min_count": (2, 2**31 - 1),
    "min_length": (1, 1000),
    "max_length": (1, 1000),
    "seed": (0, 2**63 - 1),
    "threads": (1, 1024),
}

RUNNING_OPTIONS = ("threads", "memory", "scheduler")
"""They say how a build runs, and never change its result."""
UNSTORED_OPTIONS = ("view", "words", *RUNNING_OPTIONS)
LEAST_MEMORY = 3 << 28


@dataclass(frozen=True, kw_only=True)
class Options:
    """None stands for a default that follows from the corpus or from other options."""

    view: str | Sequence[str] | None = None
    clusters: int | None = None
    rank: int | None = None
    min_count: int | None = None
    min_length: int | None = None
    max_length: int = 32
    unit: Unit = "char"
    normalize: Normalization = "nfkc"
    paper: bool = False
    dedupe: bool = False
    seed: int = 0
    words: tuple[str, ...] = ()
    """The user's own, as they were typed, each once. They shape the word model, and are not stored as an option."""
    threads: int | None = None
    memory: int | str | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            if (value := getattr(self, name)) is not None or getattr(Options, name) is not None:
                object.__setattr__(self, name, whole_number(value, flag(name), low, high))
        for name in ("paper", "dedupe"):
            if getattr(self, name) not in (True, False):
                raise OptionError(f"{flag(name)} is {getattr(self, name)!r}; give True or False")
            object.__setattr__(self, name, bool(getattr(self, name)))
        if self.memory is not None:
            object.__setattr__(self, "memory", _size_in_bytes(self.memory))
        if self.scheduler is not None and not re.fullmatch(r"(\w+://)?[^\s/]+:\d+/?", str(self.scheduler)):
            raise OptionError(f"--scheduler is {self.scheduler!r}; give its address, such as tcp://127.0.0.1:8786")
        one_of(self.unit, "--unit", get_args(Unit))
        one_of(self.normalize, "--normalize", get_args(Normalization))
        for view in self._named_views():
            one_of(view, "--view with --paper" if self.paper else "--view", PAPER_VIEWS if self.paper else VIEWS)

    @property
    def views(self) -> tuple[str, ...]:
        """The first is the default for queries."""
        return tuple(dict.fromkeys(self._named_views())) or (PAPER_VIEWS[:1] if self.paper else DEFAULT_VIEWS)

    def _named_views(self) -> Sequence[str]:
        if self.view is None:
            return ()
        return self.view if isinstance(self.view, list | tuple) else (str(self.view),)

    def with_thresholds(self, symbols: int) -> "Options":
        # Past 100 million symbols the count rises with the corpus, which holds the groups to a few million.
        by_size = max(2, min(10, round(10 * (symbols / 2.5e6) ** (1 / 3))), symbols // 10_000_000)
        return replace(
            self,
            min_count=self.min_count or (10 if self.paper else by_size),
            min_length=self.min_length or (3 if self.paper else 1),
        )

    def wanted_rank(self, groups: int, share: float = 1.0) -> int:
        return self.rank or (100 if self.paper else round(share * min(128, 32 * (1 + round(groups**0.5 / 80)))))

    def wanted_clusters(self, groups: int, symbols: int) -> int:
        by_size = 1000 if self.paper or symbols >= 2_000_000 else min(1000, max(round(groups**0.5), groups // 100))
        return self.clusters or min(by_size, groups)


def _size_in_bytes(size: object) -> int:
    written = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(?:([KMGT])I?)?B?", normalize(str(size), "nfkc").strip().upper())
    if not written:
        raise OptionError(f"--memory is {size!r}; give a size such as 8G or 1500M")
    number = int(float(written[1]) * 1024 ** " KMGT".index(written[2] or " "))
    if number < LEAST_MEMORY:
        raise OptionError(f"--memory is {size!r}; give {LEAST_MEMORY >> 20}M or more, with its unit, such as 8G")
    return number
