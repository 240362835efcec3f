"""What `info` says of an index."""

from collections.abc import Sequence

import numpy as np

from substrindex.index.attributes import load_attributes
from substrindex.query.records import Info
from substrindex.query.stored_view import StoredView
from substrindex.words.wholeness import TIERS, WHOLE_TIER


def describe(views: Sequence[StoredView]) -> Info:
    text, store = views[0].text, views[0].text.store
    return Info(
        path=str(store.path),
        format_version=store.format_version,
        build_id=store.build_id,
        bytes=store.size,
        characters=text.settings.characters,
        symbols=len(text.tree.suffixes),
        alphabet=len(text.kinds) - 1,
        documents=len(text.documents) - 1,
        groups=len(text.groups.counts),
        phrases=int(np.diff(views[0].tier_bounds)[WHOLE_TIER::TIERS].sum()),
        views={view.name: {"rank": view.vectors.shape[1], "clusters": view.unknown_cluster} for view in views},
        options=dict(text.settings.stated_options),
        added=text.settings.added._asdict(),
        attributes=load_attributes(store).names.tolist(),
        model=text.settings.model._asdict() if text.settings.model else None,
        sample=text.settings.sample,
    )
