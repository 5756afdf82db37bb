"""How widely and how independently each storyline was carried."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svodka.arrays import Bools, Floats, Ints, best_in_groups, first_equal
from svodka.similarity.vectors import count_matrix

# An outlet that only reprinted the news is no independent source, though it did choose it.
_REPRINT_CREDIT = 0.3
# The same holds for the second and later outlets of a network.
_SISTER_CREDIT = 0.3
# For an article of a story that an earlier edition has carried.
_RETOLD_CREDIT = 0.25
# Even a sure ad keeps some, for the user may bring it back.
_LEAST_NEWS_CREDIT = 0.05
# A hundred times the usual audience counts about three times as much.
_REACH_POWER, _MOST_REACH_CREDIT = 0.25, 5

# Sister outlets share this many texts, and this share of all theirs.
_LEAST_SHARED_TEXTS, _LEAST_SHARED_SHARE = 3, 0.13
# A text that more outlets print is an agency's, and says nothing of their ties.
_MOST_OUTLETS_OF_TEXT = 8


@dataclass(frozen=True)
class Carriers:
    """Where each article stands and who published it. All numbers are whole and from 0."""

    storylines: Ints
    stories: Ints
    # The index of the earliest article with the same text.
    originals: Ints
    outlets: Ints
    # The weight of the article's outlet; 1 by default.
    weights: Floats | None = None
    # The size of its audience; NaN where that is unknown.
    reach: Floats | None = None
    # The probability that the article is an ad, junk or other filler; 0 by default.
    junk: Floats | None = None
    # The articles that count, such as those that match a query; all by default.
    counted: Bools | None = None
    # The articles that an earlier edition has carried. They do not count.
    in_edition: Bools | None = None


@dataclass(frozen=True)
class Spread:
    """The coverage of each storyline by the articles that count."""

    # Those articles, and how much each counts.
    articles: Ints
    credit: Floats
    # For each storyline.
    outlets: Ints
    # The outlets with a text of their own, a network as one.
    independent: Ints
    stories: Ints
    # Sums of credit: of each outlet's best article, and of all articles.
    breadth: Floats
    volume: Floats
    # The share of the articles that retell a story of an earlier edition.
    retold: Floats
    reach: Floats

    @classmethod
    def of(cls, carriers: Carriers) -> Self:
        count, size = int(carriers.storylines.max(initial=-1)) + 1, len(carriers.storylines)
        carried = np.zeros(size, bool) if carriers.in_edition is None else carriers.in_edition
        at = np.flatnonzero(~carried if carriers.counted is None else ~carried & carriers.counted)
        storylines, outlets = carriers.storylines[at], carriers.outlets[at]
        retold = np.isin(carriers.stories[at], carriers.stories[carried])
        own = first_equal(carriers.originals[at]) == np.arange(len(at))
        reach = np.full(len(at), np.nan) if carriers.reach is None else carriers.reach[at]
        credit = np.where(own, 1, _REPRINT_CREDIT) * np.where(retold, _RETOLD_CREDIT, 1)
        credit *= _reach_credit(reach) * (1 if carriers.weights is None else carriers.weights[at])
        if carriers.junk is not None:
            credit *= np.maximum(1 - carriers.junk[at], _LEAST_NEWS_CREDIT)

        def best(groups: Ints) -> Ints:
            """Within each storyline, the article with the most credit of each group."""
            return best_in_groups(storylines * (int(groups.max(initial=0)) + 1) + groups, credit)

        def total(chosen: Ints | Bools, values: Floats) -> Floats:
            return np.bincount(storylines[chosen], values[chosen], count).astype(float)

        def number(chosen: Ints | Bools) -> Ints:
            return np.bincount(storylines[chosen], minlength=count)

        networks = find_networks(carriers.outlets, carriers.originals)[outlets]
        of_outlets, of_networks, every = best(outlets), best(networks), np.arange(len(at))
        breadth = _SISTER_CREDIT * total(of_outlets, credit)
        breadth += (1 - _SISTER_CREDIT) * total(of_networks, credit)
        writers = np.unique(np.column_stack([storylines[own], networks[own]]), axis=0)
        return cls(
            at,
            credit,
            outlets=number(of_outlets),
            independent=np.bincount(writers[:, 0], minlength=count),
            stories=number(best(carriers.stories[at])),
            breadth=breadth,
            volume=total(every, credit),
            retold=number(retold) / np.maximum(number(every), 1),
            reach=total(of_outlets, np.nan_to_num(reach)),
        )


def find_networks(outlets: Ints, originals: Ints) -> Ints:
    """The network of each outlet: outlets that print the same texts all the time are one.

    An outlet is tied only to its closest partner, so that one which copies from two agencies
    does not join them.
    """
    count = int(outlets.max(initial=-1)) + 1
    printed = count_matrix(originals, outlets, (int(originals.max(initial=-1)) + 1, count))
    printed.data[:] = 1
    sizes = printed.sum(axis=0)
    narrow = printed[np.diff(printed.indptr) <= _MOST_OUTLETS_OF_TEXT]
    shared = (narrow.T @ narrow).tocoo()
    left, right = shared.coords
    shares = shared.data / np.sqrt(sizes[left] * sizes[right])
    tied = (left != right) & (shared.data >= _LEAST_SHARED_TEXTS) & (shares >= _LEAST_SHARED_SHARE)
    ties = np.flatnonzero(tied)[best_in_groups(left[tied], shares[tied])]
    partners = np.arange(count)
    partners[left[ties]] = right[ties]
    # Following the closest partners ends in a circle, whose lowest number names the network.
    networks = np.arange(count)
    for _ in range(count.bit_length()):
        networks, partners = np.minimum(networks, networks[partners]), partners[partners]
    return networks[partners]


def _reach_credit(reach: Floats) -> Floats:
    """The credit for an audience beside the input's usual one; 1 where it is unknown."""
    logs = np.log1p(np.maximum(reach, 0))
    known = logs[~np.isnan(logs)]
    excess = np.nan_to_num(logs - np.median(known)) if len(known) else np.zeros(len(logs))
    return np.clip(np.exp(_REACH_POWER * excess), 1 / _MOST_REACH_CREDIT, _MOST_REACH_CREDIT)
