import os

import numpy as np
import pytest

from substrindex.runtime.kernels import compiled, kernel


@kernel(checked=False)
def item(values, place):
    return values[place]


@kernel(checked=False)
def second(values):
    return item(values, 1)


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="for .ci/bounds")
def test_the_switch_reaches_unchecked_kernels_and_their_callees():
    with pytest.raises(IndexError):
        compiled(second)(np.zeros(2)[:1])
