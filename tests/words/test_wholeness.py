"""The kernels that judge phrases compile on every numba that the package allows."""

import numpy as np
from stages import analysed

from substrindex.runtime.kernels import for_interpreter
from substrindex.words import wholeness
from substrindex.words.evidence import gather_evidence


def test_max_is_never_given_a_float_and_a_bool(monkeypatch):
    """numba 0.60 to 0.65 cannot compile that, and later versions do not show it."""
    calls = []

    def recording_max(*values):
        calls.append(values)
        return max(values)

    analysis = analysed(["東京・大阪へ。", "東京・大阪から。"])
    evidence = gather_evidence(analysis.tree, analysis.kinds, analysis.segments)
    monkeypatch.setattr(wholeness, "max", recording_max, raising=False)
    row = np.zeros(wholeness._FINDINGS)
    wholeness._judge_splits(evidence._replace(tree=for_interpreter(evidence.tree)), 1, 6, 2, row)
    assert row[wholeness._LINKED] == 1
    assert all(isinstance(value, float) for values in calls for value in values)
