"""Long runs of combining marks are put in order before unicodedata sees them, to the same result."""

import sys
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from substrindex.corpus import normalization


@given(st.text("aかｶế…", max_size=2), st.text("\u0301\u0323\u0344\u0345\u0f73\u3099ﾞ…", min_size=2, max_size=6))
def test_the_result_is_that_of_unicodedata(start, marks):
    text = (start + marks * 100) * 2
    expected = unicodedata.normalize("NFKC", text)
    assert normalization.normalize(text, "nfkc") == expected
    assert normalization.normalize(text, "nfkc-casefold") == unicodedata.normalize("NFKC", expected.casefold())


def test_no_mark_escapes_the_ordering():
    characters = map(chr, range(sys.maxunicode // 8))
    marks = [each for each in characters if unicodedata.combining(unicodedata.normalize("NFKD", each)[0])]
    assert normalization._MAYBE_MARKS.fullmatch("".join(marks))


def test_unicodedata_is_given_them_in_order(monkeypatch):
    normalize, given = unicodedata.normalize, []
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: given.append(text) or normalize(form, text))
    normalization.normalize("a" + "\u0301\u0323" * 500, "nfkc")
    assert max(given, key=len) == "a" + "\u0323" * 500 + "\u0301" * 500
