"""The mean cosine to the centroid in an index's view, beside what faiss reaches on the same vectors.

python -m benchmarks kmeans INDEX.h5
"""

import argparse

import faiss
import numpy as np

import substrindex
from benchmarks.shared.measuring import header, row

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("index")
parser.add_argument("--view")
args = parser.parse_args()

view = substrindex.open(args.index).stored_view(args.view)
vectors = np.array(view.vectors[view.rows])
ours = np.einsum("ij,ij->i", vectors, view.centroids[view.labels]).mean()
peer = faiss.Kmeans(vectors.shape[1], len(view.centroids), spherical=True, seed=0)
peer.train(vectors)
theirs = peer.assign(vectors)[0].mean()
header("substrindex", "faiss", "ratio")
row(f"{ours:.4f}", f"{theirs:.4f}", f"{ours / theirs:.4f}")
