"""Reprints in a sharded input: within each shard, then between articles that no shard shares."""

from dataclasses import replace
from functools import partial

import numpy as np

from svodka.arrays import Ints, first_equal
from svodka.compose.copying import trace_copying
from svodka.messages import Message
from svodka.model import Article
from svodka.pipeline.rows import ReprintRow, reprint_columns
from svodka.results import Rows
from svodka.scale.blocks import content_blocks
from svodka.scale.inputs import Spooled
from svodka.scale.runner import Arrays
from svodka.scale.shards import Shard, ShardedRun, Stage
from svodka.scale.sizes import piece_weight
from svodka.similarity.fingerprints import shingles, supershingles
from svodka.similarity.vectors import count_matrix
from svodka.stages.reprints import DEFAULT_METHOD, find_copies
from svodka.text import Corpus, analyse

# Texts with a Jaccard measure j share a key with probability 1 - (1 - j**2)**6: 0.97 at 2/3.
_SHINGLE_WORDS, _KEYS, _HASHES_PER_KEY = 4, 6, 2


def sharded_reprints(given: Spooled, method: str) -> Rows[ReprintRow]:
    """The rows of `reprints` for an input on disk."""
    with given.run("reprints", method) as run:
        originals = find_originals(run, method)

    def load(numbers: Ints) -> tuple[list[Article], Corpus]:
        articles = given.spool.articles(numbers)
        return articles, analyse(articles, given.large_run.reading.workers, morphology=False)

    found = trace_copying(originals, load)
    return given.rows(ReprintRow, partial(reprint_columns, found, given.spool.ids))


def find_originals(run: ShardedRun, method: str = DEFAULT_METHOD) -> Ints:
    """For each article, the earliest one with the same text."""
    label = Message("scale.finding_reprints")
    stage = Stage(label, partial(fold, method=method), method != DEFAULT_METHOD)
    shards = run.overlapping(stage)
    shards += distant_copies(run, shards, replace(stage, label=Message("scale.distant_copies")))
    return originals_of(len(run.spool), shards)


def fold(corpus: Corpus, method: str = DEFAULT_METHOD) -> Arrays:
    return with_keys(corpus, find_copies(corpus, method=method))


def with_keys(corpus: Corpus, originals: Ints) -> Arrays:
    """A shard's originals, and keys that a copy in another shard is likely to share."""
    keys = supershingles(
        shingles(corpus, _SHINGLE_WORDS), count=_KEYS * _HASHES_PER_KEY, group=_HASHES_PER_KEY
    )
    return {"originals": originals, "keys": keys.hashes, "key_owners": keys.texts}


def originals_of(size: int, shards: list[Shard]) -> Ints:
    """The earliest original that any shard gives an article, or gives that original in turn."""
    originals = np.arange(size)
    for articles, done in shards:
        originals[articles] = np.minimum(originals[articles], articles[done["originals"]])
    while (originals[originals] != originals).any():
        originals = originals[originals]
    return originals


def distant_copies(run: ShardedRun, shards: list[Shard], stage: Stage) -> list[Shard]:
    """Run the stage on further shards, of originals that share a key but have not met."""
    size = len(run.spool)
    is_original = originals_of(size, shards) == np.arange(size)
    homes, keys, owners = np.full((2, size), -1, np.int32), [], []
    for number, (articles, done) in enumerate(shards):
        own = articles[done["key_owners"]]
        wanted = is_original[own] & (homes[0, own] < 0)
        keys.append(done["keys"][wanted])
        owners.append(own[wanted].astype(np.int32))
        homes[0, articles[homes[0, articles] < 0]] = homes[1, articles] = number
    later = np.concatenate(owners)
    earlier = later[first_equal(np.concatenate(keys))]
    earlier, later = earlier[earlier != later], later[earlier != later]
    have_met = (homes[:, None, earlier] == homes[None, :, later]).any(axis=(0, 1))
    linked, ends = np.unique([earlier[~have_met], later[~have_met]], return_inverse=True)
    if not len(linked):
        return []
    left, right = ends.reshape(2, -1)
    links = count_matrix(left, right, (len(linked), len(linked)))
    return run.each(stage, content_blocks(linked, links, run.spool.weights, piece_weight()))
