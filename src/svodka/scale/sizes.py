"""How much is held at once. Results depend on these sizes, so no option or machine sets them."""

from svodka.model import Article

# An input within this weight is done in memory, and is not sharded at all.
SHARD_WEIGHT = 65_000_000
# What a worker needs for its largest shard.
WORKER_BYTES = 1000 * 2**20

# Weight is memory, in characters of text. An article's neighbours and features take this much.
_ARTICLE_WEIGHT = 300
# A short word takes as much as a usual one.
_WORD_WEIGHT = 8


def weight_of(article: Article) -> int:
    text = max(len(article.text), _WORD_WEIGHT * article.text.count(" "))
    return len(article.title) + text + _ARTICLE_WEIGHT


def is_large(weight: int) -> bool:
    return weight > SHARD_WEIGHT


def window_weight() -> int:
    """For a stretch of time. Two workers with such shards and their parent fit in 2 GiB."""
    return SHARD_WEIGHT * 9 // 20


def piece_weight() -> int:
    """For shards that share little or nothing, where smaller ones only spread better over cores."""
    return SHARD_WEIGHT // 3


def batch_weight() -> int:
    """For storylines that are composed together, which takes more memory than grouping them."""
    return SHARD_WEIGHT // 6


def page_weight(data: bytes) -> int:
    """Markup is not analysed, so it is lighter than text."""
    return len(data) // 4 + _ARTICLE_WEIGHT


def batch_bytes() -> int:
    """Of pages, which travel to a worker with their task."""
    return SHARD_WEIGHT // 4
