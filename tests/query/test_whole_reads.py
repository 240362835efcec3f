"""A call that reads a dataset whole refuses one that has changed."""

import h5py
import pytest

import substrindex


@pytest.mark.parametrize(
    ("dataset", "call"),
    [
        ("phrases/termhood", lambda index: index.terms()),
        ("words/termhood", lambda index: index.terms()),
        ("views/blend/tier_bounds", lambda index: index.clusters()),
        ("phrases/wholeness", lambda index: index.completions("徳川")),
        ("alphabet/spellings/data", lambda index: index.count("徳川")),
    ],
)
def test_one_flipped_bit_is_refused(sample_index, tmp_path, dataset, call):
    with h5py.File(sample_index.path, locking=False) as root:
        offset = root[dataset].id.get_offset()
    content = bytearray(sample_index.path.read_bytes())
    content[offset] ^= 1
    (tmp_path / "damaged.h5").write_bytes(content)
    with pytest.raises(substrindex.StoreError, match=dataset):
        call(substrindex.open(tmp_path / "damaged.h5"))
