"""What an index says of itself: the JSON in the root's `settings`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

from substrindex.corpus.alphabet import Unit
from substrindex.corpus.normalization import Normalization
from substrindex.options import UNSTORED_OPTIONS, Options
from substrindex.store import Store

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


class Added(NamedTuple):
    """What has been added since the views were fitted."""

    documents: int = 0
    characters: int = 0

    def plus(self, documents: int, characters: int) -> "Added":
        return Added(self.documents + documents, self.characters + characters)


class ViewSettings(NamedTuple):
    contexts: list[str]
    """The name of each block of X."""
    occurrences: int
    as_words: bool
    """Whether a string that is a word is counted only where it is one."""
    longest_inner: int | None
    spelling_weight: float | None
    """Both are None without a spelling model."""


class ModelSettings(NamedTuple):
    """A model holds no string that the corpus has fewer times than these: as text, and as a hash."""

    least_spelled: int
    least_hashed: int


class Settings(NamedTuple):
    stated_options: dict[str, Any]
    """The options that shaped the index, under the names of `Options`."""
    unit: Unit
    normalization: Normalization
    max_length: int
    characters: int
    views: dict[str, ViewSettings]
    """The first is the default."""
    sample: bool
    added: Added
    model: ModelSettings | None
    """None for an index."""

    def options(self) -> Options:
        return Options(**self.stated_options, view=list(self.views))


def save_characters(out: "Writer", characters: int) -> None:
    out.settings["characters"] = characters


def save_view_settings(out: "Writer", name: str, view: ViewSettings) -> None:
    stated: dict[str, Any] = {"contexts": view.contexts, "occurrences": view.occurrences, "as_words": view.as_words}
    if view.spelling_weight is not None:
        stated |= {"longest_inner": view.longest_inner, "spelling_weight": view.spelling_weight}
    out.settings.setdefault("views", {})[name] = stated


def save_provenance(out: "Writer", options: Options, sample: bool, added: Added) -> None:
    out.settings |= {
        "options": {name: value for name, value in asdict(options).items() if name not in UNSTORED_OPTIONS},
        "sample": sample,
        "added": {"documents": added.documents, "characters": added.characters},
    }


def save_model_settings(out: "Writer", model: ModelSettings) -> None:
    out.settings["model"] = model._asdict()


def is_model(store: Store) -> bool:
    return "model" in store.settings


def load_settings(store: Store) -> Settings:
    stated = store.settings
    options, added = stated["options"], stated["added"]
    return Settings(
        stated_options=options,
        unit=options["unit"],
        normalization=options["normalize"],
        max_length=options["max_length"],
        characters=stated["characters"],
        views={
            name: ViewSettings(
                view["contexts"],
                view["occurrences"],
                view["as_words"],
                view.get("longest_inner"),
                view.get("spelling_weight"),
            )
            for name, view in stated["views"].items()
        },
        sample=stated["sample"],
        added=Added(added["documents"], added["characters"]),
        model=ModelSettings(**stated["model"]) if is_model(store) else None,
    )
