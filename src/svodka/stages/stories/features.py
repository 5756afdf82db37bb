"""The likeness of two articles, or of two groups, as numbers that do not depend on their order."""

import numpy as np

from svodka.arrays import Floats
from svodka.stages.stories.graph import Pairs
from svodka.stages.stories.profiles import Profiles

# The training sets span three days, so the networks know nothing of longer gaps.
LONGEST_GAP_HOURS = 60


def likeness(profiles: Profiles, pairs: Pairs) -> Floats:
    left, right = pairs.left, pairs.right
    words = profiles.words.overlap(left, right)
    masses = profiles.words.masses[left], profiles.words.masses[right]
    # Both sides have something that the other lacks: another place, number or date.
    conflict = np.minimum(
        masses[0] * (1 - words.left_covered), masses[1] * (1 - words.right_covered)
    )
    gap = np.minimum(hours_apart(profiles, pairs), LONGEST_GAP_HOURS)
    return np.column_stack(
        [
            np.sqrt(words.cosines),
            *both(words.left_covered, words.right_covered),
            np.log1p(np.maximum(conflict, 0) / 10),
            np.log1p(words.cosines * np.sqrt(masses[0] * masses[1]) / 10),
            *both(np.log1p(masses[0][:, :1]), np.log1p(masses[1][:, :1])),
            np.sqrt(profiles.phrases.overlap(left, right).cosines),
            np.sqrt(profiles.spellings.overlap(left, right).cosines),
            profiles.sources.overlap(left, right).cosines,
            np.isnan(gap),
            np.nan_to_num(np.sqrt(gap) - 2.5),
        ]
    ).astype(np.float32)


def hours_apart(profiles: Profiles, pairs: Pairs) -> Floats:
    return np.abs(profiles.times[pairs.left] - profiles.times[pairs.right]).astype(np.float32)


def both(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    return np.minimum(left, right), np.maximum(left, right)
