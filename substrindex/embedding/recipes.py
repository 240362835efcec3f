"""The views and how each is made, as data for the one pipeline in `builder/`."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Source = Literal["symbols", "words", "sentences", "passages", "documents"]
Writing = Literal["unspaced", "letters", "words"]
"""What a symbol mostly is: a character that means something, a letter that does not, or a word."""


class Context(NamedTuple):
    """One block of columns of the context matrix."""

    name: str
    source: Source
    left: bool = False
    right: bool = False
    nearest: int = 1
    farthest: int = 1
    """The distances, in symbols or words, that count."""
    weight: float = 1.0
    explains: bool = True
    """Whether its columns may be shown as features."""


@dataclass(frozen=True)
class Recipe:
    contexts: tuple[Context, ...]
    weighted: bool = True
    """Damp counts, favour rare contexts, give every block one length, and centre. Otherwise raw counts."""
    occurrences: int | None = 128
    """How many evenly spread occurrences of a group are read; None for all."""
    word_columns: int = 5000
    """So many of the most frequent words are contexts. The others share one column."""
    power_iterations: int = 2
    width: float = 1.0
    """Its share of the default rank."""
    singular_power: float | None = 0.5
    """H = U S ** singular_power. None is a quarter, and rises where there are few phrases for the rank."""
    spelling: float = 0.8
    """The weight of the vector that the spelling predicts, beside 1 for the contexts of a frequent string."""
    grammatical: bool = False
    """Fit to short frequent strings with their endings, and not only to whole phrases."""
    language_model: bool = False
    """Refine the classes of a word index for a class bigram model."""


_LEFT, _RIGHT = Context("left", "symbols", left=True), Context("right", "symbols", right=True)
_SENTENCES, _DOCUMENTS = Context("sentence", "sentences"), Context("document", "documents")
_PASSAGES = Context("passage", "passages", weight=0.7, explains=False)


def _sides(source: Source, weight: float, farthest: int = 1, explains: bool = True) -> tuple[Context, ...]:
    return tuple(
        side._replace(source=source, weight=weight, farthest=farthest, explains=explains) for side in (_LEFT, _RIGHT)
    )


def _seconds(source: Source, weight: float) -> tuple[Context, ...]:
    return tuple(side._replace(nearest=2) for side in _sides(source, weight, 2, explains=False))


def _near(source: Source, weight: float, farthest: int, explains: bool = True) -> Context:
    return Context("near", source, left=True, right=True, farthest=farthest, weight=weight, explains=explains)


_BLEND: dict[Writing, tuple[Context, ...]] = {
    "unspaced": (
        *_sides("words", 0.55),
        _near("words", 1.2, 4),
        _near("symbols", 0.9, 3, explains=False),
        _PASSAGES,
    ),
    "letters": (*_sides("words", 0.7), _near("words", 1.0, 4), _PASSAGES),
    "words": (*_sides("symbols", 0.7), _near("symbols", 1.0, 4), _PASSAGES),
}
_ADJACENT: dict[Writing, tuple[Context, ...]] = {
    # Endings and particles follow a word, so its right side tells more of its role.
    "unspaced": (
        *_sides("words", 0.9, explains=False),
        _LEFT._replace(weight=0.6),
        _RIGHT._replace(weight=0.9),
        *_seconds("symbols", 0.35),
        *_seconds("words", 0.35),
    ),
    "letters": (*_sides("words", 1.0), *_sides("symbols", 0.5, explains=False)),
    "words": (_LEFT, _RIGHT),
}

VIEWS = ("blend", "adjacent", "sentence", "document")
DEFAULT_VIEWS = ("blend", "adjacent")
PAPER_VIEWS = ("adjacent", "sentence", "document")


def recipe_for(view: str, writing: Writing, paper: bool) -> Recipe:
    recipe = {
        "blend": Recipe(_BLEND[writing], occurrences=256, width=2, singular_power=None, spelling=0.55),
        "adjacent": Recipe(
            _ADJACENT[writing],
            width=0.75,
            singular_power=0.75,
            spelling=0.55,
            word_columns=1000,
            occurrences=384,
            grammatical=True,
            language_model=writing == "words",
        ),
        "sentence": Recipe((_SENTENCES,), spelling=0.4),
        "document": Recipe((_DOCUMENTS,), spelling=0.4),
    }[view]
    if not paper:
        return recipe
    published = Recipe(
        recipe.contexts, weighted=False, occurrences=None, power_iterations=0, singular_power=1, spelling=0
    )
    return replace(published, contexts=(_LEFT, _RIGHT)) if view == "adjacent" else published
