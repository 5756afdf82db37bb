"""The TF-IDF and average linkage script on each two-day block of a file in turn.

With a second argument k it does only every k-th block, and prints the seconds that the others
would have added, in proportion to their articles.
"""

import gzip
import json
import sys
import time
from collections import defaultdict
from datetime import datetime

from scipy.cluster.hierarchy import fcluster, linkage
from tfidf_linkage import distances

every = int(sys.argv[2]) if sys.argv[2:] else 1
blocks = defaultdict(list)
with gzip.open(sys.argv[1], "rb") as file:
    for row in map(json.loads, file):
        blocks[datetime.fromisoformat(row["published"]).timestamp() // (2 * 86_400)].append(row)

chosen = [blocks[key] for key in sorted(blocks)[every // 2 :: every]]
start = time.perf_counter()
for rows in chosen:
    fcluster(linkage(distances(rows), "average"), 0.8, "distance")
share = sum(map(len, chosen)) / sum(map(len, blocks.values()))
print((time.perf_counter() - start) * (1 / share - 1))
