"""Programs and pickles that follow the first release's manual keep working."""

import pickle
from pathlib import Path
from pkgutil import resolve_name

import pytest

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
def test_a_pickled_vectorizer_gives_the_rows_that_it_gave(kind, monkeypatch):
    monkeypatch.chdir(FIXTURES / "format-1")  # The first release pickled them there. Never write them again.
    pickled = pickle.loads((FIXTURES / "pickles/vectorizers.pickle").read_bytes())
    assert pickled[kind].transform(pickled["texts"]).toarray().tolist() == pickled["rows"]
