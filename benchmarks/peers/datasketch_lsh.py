"""The usual way to find near-duplicates: datasketch's MinHashLSH over word shingles."""

import gzip
import json
import re
import sys

from datasketch import MinHash, MinHashLSH


def shingles(row):
    words = re.findall(r"\w+", f"{row.get('title') or ''} {row.get('text') or ''}".lower())
    return [" ".join(words[at : at + 3]).encode() for at in range(max(1, len(words) - 2))]


def originals(rows):
    """The position of each row's first near-duplicate."""
    index = MinHashLSH(threshold=0.5, num_perm=128)
    found = []
    for position, minhash in enumerate(MinHash.generator(map(shingles, rows), num_perm=128)):
        found.append(min((found[other] for other in index.query(minhash)), default=position))
        index.insert(position, minhash)
    return found


if __name__ == "__main__":
    with gzip.open(sys.argv[1], "rb") as file:
        articles = [json.loads(line) for line in file]
    for article, original in zip(articles, originals(articles), strict=True):
        print(json.dumps({"id": article["id"], "original": articles[original]["id"]}))
