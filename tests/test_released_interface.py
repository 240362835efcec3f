"""Programs and pickles that follow the first release's manual keep working."""

import pickle
from pathlib import Path
from pkgutil import resolve_name

import pytest

import substrindex

FIXTURES = Path(__file__).parent.parent / "fixtures"
NAMES = {
    "substrindex": "ClassVectorizer Document Index add build export open read verbs"
    " InputError LimitError OptionError SchedulerError StoreError SubstrindexError",
    "substrindex.explorer.app": "create_app",
    "substrindex.verbs": "build extract open read_lexicon read_table sample_path",
}


@pytest.mark.parametrize("name", [f"{module}:{name}" for module, names in NAMES.items() for name in names.split()])
def test_a_name_of_the_manual_imports(name):
    assert resolve_name(name)


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
@pytest.mark.parametrize("kind", ["by path", "opened"])
def test_a_pickled_vectorizer_is_refused_since_the_phrases_have_changed(kind, monkeypatch):
    monkeypatch.chdir(FIXTURES / "format-1")  # The first release pickled them there. Never write them again.
    pickled = pickle.loads((FIXTURES / "pickles/vectorizers.pickle").read_bytes())
    with pytest.raises(substrindex.StoreError, match="fit it and its classifier again"):
        pickled[kind].transform(pickled["texts"])
