"""The settings of a verb build."""

from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, Literal, get_args

from substrindex.arguments import flag, one_of, whole_number
from substrindex.errors import OptionError

Weighting = Literal["counts", "log", "binary"]
Candidates = Literal["neighbors", "links"]
Method = Literal["cocluster", "plsi"]


@dataclass(frozen=True)
class Options:
    candidates: Candidates = "neighbors"
    """`neighbors` grows clusters from close pairs of verbs; `links` is Aizawa's method."""
    weighting: Weighting = "log"
    min_count: int = 1
    """Pairs seen less often are dropped."""
    min_nouns: int = 4
    """A verb with fewer nouns has too little evidence to be compared."""
    max_verb_links: int = 0
    """A verb with more nouns is left out of co-clustering. 0 is no limit."""
    max_noun_links: int = 1000
    """A noun with more verbs is left out of co-clustering. 0 is no limit."""
    max_members: int = 50
    """The most verbs, and the most nouns, in a cluster."""
    min_score: float = 1.3
    """For `neighbors`: how far a pair must stand out from its verbs' other neighbors to start a cluster."""
    discount: float = 0.9
    """For `links`: what is taken off a verb's count."""
    classes: int = 100
    beta: float = 0.75
    rounds: int = 50
    runs: int = 3
    plsi_weighting: Weighting = "log"
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in (("candidates", Candidates), ("weighting", Weighting), ("plsi_weighting", Weighting)):
            one_of(getattr(self, name), flag(name), get_args(kind))
        for name, least in _LEAST.items():
            most = 2**63 - 1 if name == "seed" else None
            object.__setattr__(self, name, whole_number(getattr(self, name), flag(name), least, most))
        for name in ("min_score", "discount", "beta"):
            object.__setattr__(self, name, not_negative(getattr(self, name), flag(name)))
        if not 0 < self.discount < 1:
            raise OptionError(f"--discount is {self.discount}; choose a value above 0 and below 1")
        if not 0 < self.beta <= 1:
            raise OptionError(f"--beta is {self.beta}; choose a value above 0, up to 1")


def not_negative(value: object, name: str) -> float:
    if not isinstance(value, Real) or not float(value) >= 0:
        raise OptionError(f"{name} is {value!r}; give a number of 0 or more")
    return float(value)


def positive_or_none(value: object, name: str) -> int | None:
    return None if value is None else whole_number(value, name, 1)


_LEAST = {
    **dict.fromkeys(("max_verb_links", "max_noun_links", "seed"), 0),
    **dict.fromkeys(("min_count", "min_nouns", "classes", "rounds", "runs"), 1),
    "max_members": 2,
}

PAPER = Options(candidates="links", weighting="binary", min_count=2, min_nouns=1, runs=1, plsi_weighting="counts")


def choose_options(paper: bool = False, **chosen: Any) -> Options:
    """The default or the published settings, changed by each keyword that is not None."""
    names = [field.name for field in fields(Options)]
    if unknown := chosen.keys() - names:
        raise OptionError(f"{min(unknown)} is no option of a verb build; choose among {', '.join(names)}")
    return replace(PAPER if paper else Options(), **{name: each for name, each in chosen.items() if each is not None})
