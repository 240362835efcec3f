"""Rare words, which teach the spelling."""

from collections import Counter
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from substrindex.words import runs


@given(st.lists(st.sampled_from([0, 1, 2, 3, 7, 2**37, 2**38 - 1]), max_size=14), st.integers(1, 5))
def test_each_repeated_hash_is_found_once_wherever_the_blocks_end(hashes, block):
    expected = [hashes.index(value) for value, count in sorted(Counter(hashes).items()) if count > 1]
    with patch.object(runs, "_BLOCK", block):
        assert runs._first_of_repeated(np.array(hashes, np.int64)).tolist() == expected
