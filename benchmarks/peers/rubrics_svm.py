"""The usual way to learn rubrics: TF-IDF and a linear SVM. Arguments: EXAMPLES INPUT."""

import gzip
import json
import re
import sys

import Stemmer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

STEMMERS = Stemmer.Stemmer("russian"), Stemmer.Stemmer("english")


def stems(row):
    words = re.findall(r"\w\w+", f"{row.get('title') or ''}\n{row.get('text') or ''}".lower())
    return STEMMERS[1].stemWords(STEMMERS[0].stemWords(words))


def predict(examples, articles):
    vectors = TfidfVectorizer(analyzer=stems, sublinear_tf=True).fit_transform(examples + articles)
    labels = [row["rubric"] for row in examples]
    return LinearSVC().fit(vectors[: len(labels)], labels).predict(vectors[len(labels) :])


def read(path):
    with gzip.open(path, "rb") as file:
        return [json.loads(line) for line in file]


if __name__ == "__main__":
    print(*predict(read(sys.argv[1]), read(sys.argv[2])), sep="\n")
