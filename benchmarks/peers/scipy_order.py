"""The usual way to order texts: TF-IDF, SciPy's average linkage and optimal leaf ordering.

With --stems it drops stop words and stems the rest, as in the comparison of quality.
"""

import gzip
import json
import re
import sys

import Stemmer
from scipy.cluster.hierarchy import leaves_list, linkage, optimal_leaf_ordering
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from tfidf_linkage import distances

with gzip.open(sys.argv[1], "rb") as file:
    articles = [json.loads(line) for line in file]
if "--stems" in sys.argv:
    stem = Stemmer.Stemmer("english").stemWords
    for article in articles:
        for field in ("title", "text"):
            words = re.findall(r"\w+", (article.get(field) or "").lower())
            article[field] = " ".join(stem([w for w in words if w not in ENGLISH_STOP_WORDS]))
apart = distances(articles)
for leaf in leaves_list(optimal_leaf_ordering(linkage(apart, "average"), apart)):
    print(articles[leaf]["id"])
