"""The usual way to order texts: TF-IDF, SciPy's average linkage and optimal leaf ordering."""

import gzip
import json
import sys

from scipy.cluster.hierarchy import leaves_list, linkage, optimal_leaf_ordering
from tfidf_linkage import distances

with gzip.open(sys.argv[1], "rb") as file:
    articles = [json.loads(line) for line in file]
apart = distances(articles)
for leaf in leaves_list(optimal_leaf_ordering(linkage(apart, "average"), apart)):
    print(articles[leaf]["id"])
