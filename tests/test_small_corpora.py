"""A corpus that is too small for any group is told only what can help."""

import re

import pytest

import substrindex


@pytest.mark.parametrize(
    ("text", "options", "named"),
    [
        ("0123456789", {}, []),
        ("0123456789", {"paper": True}, []),
        ("0120", {"min_count": 3}, ["--min-count"]),
        ("0120", {"min_length": 2}, ["--min-length"]),
        ("0120", {"paper": True}, ["--min-count", "--min-length"]),
    ],
)
def test_the_remedy_names_only_options_that_can_be_lowered(tmp_path, text, options, named):
    with pytest.raises(substrindex.InputError, match="give more text") as raised:
        substrindex.build([text], tmp_path / "i.h5", **options)
    assert re.findall(r"--[\w-]+", str(raised.value)) == named
