"""Which story leads each storyline, and which stories only say an earlier one again."""

import numpy as np

from svodka.arrays import Floats, Ints, best_in_groups, segment_sums
from svodka.compose.grouping import Groups
from svodka.learning.term_weights import Openings
from svodka.similarity.neighbours import nearest_neighbours
from svodka.similarity.vectors import (
    count_matrix,
    group_sums,
    presence,
    tfidf_vectors,
    unit_rows,
    with_values,
)
from svodka.stages.storylines.profile_words import root_keys
from svodka.text import Corpus, Form

# An article's opening is its title and this many words of its text.
_OPENING_WORDS = 60
# A headline says nothing new if the earlier story's openings have this share of its weight.
_KNOWN_SHARE = 0.75
# Each story is compared with this many of the most similar ones of its storyline.
_NEIGHBOURS = 5
# The two headlines must also be this similar, since an opening may foretell the next event.
_HEADLINE_SIMILARITY = 0.3
# About a headline and a half.
_HEADLINE_WORDS = 25
_FEWEST_FOR_CENTRE = 3
_TIE_BREAK = 1e-3


def choose_leads(groups: Groups, weights: Floats, ranks: Ints) -> Ints:
    """For each storyline the weightiest of its stories of the highest rank."""
    return best_in_groups(groups.storylines, weights + ranks * (1 + weights.max(initial=0)))


def centrality(corpus: Corpus, groups: Groups) -> Floats:
    """How much the other stories of its storyline open with each story's words, from 0 to 1.

    Reactions name the event that they answer, so that event scores most. In a storyline of fewer
    than three stories each has 1.
    """
    in_company = (np.bincount(groups.storylines) >= _FEWEST_FOR_CENTRE)[groups.storylines]
    articles = np.flatnonzero(in_company[groups.stories])
    starts = corpus.article_starts
    openings = Openings.of(starts[articles], starts[articles + 1], _HEADLINE_WORDS)
    is_word = corpus.content[openings.tokens]
    tokens, stories = openings.tokens[is_word], groups.stories[articles[openings.articles[is_word]]]
    if not len(tokens):
        return np.ones(groups.count)
    roots, columns = np.unique(root_keys(corpus, tokens), return_inverse=True)
    vectors = tfidf_vectors(count_matrix(stories, columns, (groups.count, len(roots))))
    rows, columns = vectors.nonzero()
    own = vectors[rows, columns]
    others = group_sums(groups.storylines, vectors)[groups.storylines[rows], columns] - own
    scores = np.bincount(rows, own * others, groups.count) + _TIE_BREAK
    most = np.zeros(groups.count)
    np.maximum.at(most, groups.storylines, scores)
    return scores / most[groups.storylines]


def find_repeated_events(corpus: Corpus, groups: Groups, headlines: Ints) -> tuple[Ints, Ints]:
    """Pairs of an earlier and a later story of one storyline, where the later adds nothing.

    The story stage sometimes splits one event. `headlines` gives each story's sentence, or -1.
    """
    sizes = np.bincount(groups.storylines)
    in_company = (sizes > 1)[groups.storylines]
    articles = corpus.token_articles
    in_opening = np.arange(len(articles)) < (corpus.body_starts + _OPENING_WORDS)[articles]
    tokens = np.flatnonzero(in_company[groups.stories][articles] & in_opening & corpus.content)
    if not len(tokens):
        return tokens, tokens
    stories = groups.stories[articles[tokens]]
    # A word has a column for each storyline, so only stories of one storyline are compared.
    cells, columns = np.unique(
        groups.storylines[stories] << 32 | root_keys(corpus, tokens), return_inverse=True
    )
    shape = groups.count, len(cells)
    openings = count_matrix(stories, columns, shape)
    openings = presence(openings)
    in_headline = corpus.token_sentences[tokens] == headlines[stories]
    heads = count_matrix(stories[in_headline], columns[in_headline], shape)
    # The words that all of a storyline uses say least about which of its events a story is.
    weights = np.log1p(sizes[cells >> 32] / np.bincount(openings.indices, minlength=len(cells)))
    is_figure = np.bincount(columns, corpus.form_has(Form.NUMBER)[tokens]) > 0
    heads = with_values(heads, weights[heads.indices])

    near = nearest_neighbours(unit_rows(heads), _NEIGHBOURS, floor=_HEADLINE_SIMILARITY).tocoo()
    earlier, later = np.unique(np.sort(np.stack(near.coords), axis=0), axis=1)
    known = heads[later].multiply(openings[earlier]).tocsr()
    figures = (segment_sums(is_figure[m.indices], m.indptr) for m in (heads[later], known))
    same = np.equal(*figures) & (known.sum(axis=1) >= _KNOWN_SHARE * heads[later].sum(axis=1))
    return earlier[same], later[same]
