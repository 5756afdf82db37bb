"""The likeness of two articles, or of two groups, as numbers that do not depend on their order."""

import numpy as np

from svodka.arrays import Bools, Floats
from svodka.stages.stories.graph import Pairs
from svodka.stages.stories.profiles import Channel, Profiles
from svodka.stages.stories.tables import Overlap

RULED_OUT = len(Channel)
# The labelled sets span three days, so they say little of longer gaps.
_LONGEST_GAP_HOURS = 32
# The gist, the whole text by general rarity, and the head.
_MAIN_CHANNELS = 3


def likeness(profiles: Profiles, pairs: Pairs) -> Floats:
    """A line for each pair. The column `RULED_OUT` is a verdict in itself."""
    left, right = pairs.left, pairs.right
    words, phrases = profiles.words.overlap(left, right), profiles.phrases.overlap(left, right)
    gap = np.minimum(hours_apart(profiles, pairs), _LONGEST_GAP_HOURS)
    return np.column_stack(
        [
            np.sqrt(words.cosines),
            # One word in common, such as a rare name, can be most of two headlines' weight.
            _on_one_template(words) | (words.shared < 2),
            *both(words.left_covered, words.right_covered),
            np.log1p(words.conflicts / 4),
            np.log1p(words.products / 10),
            np.sqrt(phrases.cosines),
            np.log1p(phrases.products / 10),
            *both(profiles.kinds[left], profiles.kinds[right]),
            profiles.sources.overlap(left, right).cosines,
            np.isnan(gap),
            # Centred, so that an unknown gap stands for a usual one.
            np.nan_to_num(np.sqrt(gap) - 2.5),
            np.nan_to_num(np.log(gap + 0.1) - 1.5),
        ]
    )


def group_likeness(profiles: Profiles, pairs: Pairs) -> Floats:
    """Adds how alike the members are across the two groups, and within each."""
    features = likeness(profiles, pairs)
    left, right = (
        profiles.words.cohesion[end, :_MAIN_CHANNELS] for end in (pairs.left, pairs.right)
    )
    across = features[:, :_MAIN_CHANNELS] * np.sqrt(left * right)
    return np.hstack([features, across, *both(left, right)])


def _on_one_template(words: Overlap) -> Bools:
    """Much the same words, under heads that name different days or different places."""
    # Of a group, half the members must name one.
    named = np.minimum(words.left_masses, words.right_masses) >= 0.5
    days, places, frame = Channel.HEAD_DAYS, Channel.HEAD_PLACES, words.cosines[:, Channel.FRAME]
    other_day = named[:, days] & (words.cosines[:, days] < 0.2)
    mentioned = np.maximum(words.left_covered[:, places], words.right_covered[:, places])
    other_place = named[:, places] & (mentioned < 0.2)
    # Places need more proof: one outlet names the town where another names the region.
    return (other_day & (frame > 0.55)) | (other_place & (frame > 0.75))


def hours_apart(profiles: Profiles, pairs: Pairs) -> Floats:
    return np.abs(profiles.times[pairs.left] - profiles.times[pairs.right]).astype(np.float32)


def both(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    return np.minimum(left, right), np.maximum(left, right)
