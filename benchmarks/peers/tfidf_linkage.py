"""The usual way to group news: scikit-learn's TF-IDF and SciPy's average linkage."""

import gzip
import json
import sys

from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances


def distances(rows):
    texts = [f"{row.get('title') or ''}\n{row.get('text') or ''}" for row in rows]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    return squareform(cosine_distances(vectors), checks=False)


if __name__ == "__main__":
    with gzip.open(sys.argv[1], "rb") as file:
        articles = [json.loads(line) for line in file]
    print(*fcluster(linkage(distances(articles), "average"), 0.8, "distance"), sep="\n")
