"""Training of the tone model: a pretrained encoder is cut down, fine-tuned and calibrated."""

import copy
import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from svodka.learning.network import softmax
from svodka.learning.store import Arrays, save_model
from svodka.stages.tone.pieces import NAME, WORD_START, Vocabulary, Window, plain
from svodka.stages.tone.tone_model import KIND, LANGUAGES, MODEL_FILE, TONES, VERSION, ToneModel
from svodka.workers import SERIAL
from training.tone_labels import Label, all_labels, read_set
from training.tone_network import Example, Network, fit
from training.tone_scores import best_shift, sure_threshold

ENCODER = "encoders/paraphrase-multilingual-MiniLM-L12-v2"
SPECIAL_PIECES = ("<s>", "</s>", "<unk>", "<mask>")
# The commonest pieces of these sets and of the training labels are kept.
VOCABULARY_SETS = (
    "rubrics/ru_lenta_headlines",
    "rubrics/ru_ria",
    "rubrics/ru_bsnlp",
    "stories/ru_posts",
    "stories/en_allsides",
    "bulk/en_news",
)
PIECES_KEPT = 28_000
# Weights are rounded to this many steps in a standard deviation, which compresses to under 6 bits.
STEPS = 11
EPOCHS = 3
RATE = 2e-4
# The weight of a run of one epoch in the average with the full run.
SHORT_RUN_SHARE = 0.4
# The last pass trains the upper half at a lower rate, on Russian and this share of English.
LAST_RATE = 1.2e-4
LAST_ENGLISH = 0.25
# The share of pieces that an epoch leaves out of each window, against learning them by heart.
PIECES_DROPPED = 0.05
# A threshold holds for each of these labels. RuSentNE leaves so many plainly negative and positive
# names neutral that no useful confidence agrees with it four times in five.
THRESHOLD_ORIGINS = {"ru": ["news"], "en": ["people", "news"]}
SOURCES = ("ru", "en", "other kinds", "news", "fiction")


def choose_pieces(data: Path, labels: Sequence[Label]) -> tuple[list[int], list[str], list[float]]:
    """The pieces to keep: the number, the text and the score of each in the pretrained model."""
    known = json.loads((data / ENCODER / "tokenizer.json").read_bytes())["model"]["vocab"]
    texts = [piece for piece, _ in known]
    numbers = [texts.index(piece) for piece in SPECIAL_PIECES]
    numbers += [number for number, piece in enumerate(texts) if piece not in SPECIAL_PIECES]
    whole = Vocabulary([texts[n] for n in numbers], [known[n][1] for n in numbers])
    words = Counter(word for label in labels for word in plain(label.text).split() * 3)
    for name in VOCABULARY_SETS:
        for row in read_set(data, name):
            words.update(plain(f"{row.get('title', '')} {row.get('text', '')[:2000]}").split())
    counts: Counter[int] = Counter()
    for word, count in words.items():
        for piece in whole.split_text(word):
            # Single letters go first, so that any word can be spelt.
            is_letter = len(texts[numbers[piece]].removeprefix(WORD_START)) <= 1
            counts[numbers[piece]] += count * (10 if is_letter else 1)
    kept = numbers[: NAME + 1] + sorted(number for number, _ in counts.most_common(PIECES_KEPT))
    return kept, [texts[n] for n in kept], [known[n][1] for n in kept]


def quantised(name: str, matrix: np.ndarray) -> Arrays:
    """A matrix as small whole numbers, with the scale of each row."""
    scale = np.maximum(matrix.std(1) / STEPS, np.abs(matrix).max(1) / 127)[:, None]
    return {name: np.rint(matrix / scale).astype(np.int8), f"{name}_scale": scale}


def example(label: Label, vocabulary: Vocabulary) -> Example:
    source = label.language if label.origin == "people" else label.origin
    source = source if label.is_person_or_organisation else "other kinds"
    window = vocabulary.window(label.text, label.start, label.end)
    return Example(window, TONES.index(label.tone), SOURCES.index(source))


def epoch(examples: Sequence[Example], chooser: random.Random) -> list[Example]:
    """The examples of one pass. It takes half of the neutral ones where those are plentiful."""
    chosen = []
    for window, tone, source in examples:
        is_plentiful = TONES[tone] == "neutral" and SOURCES[source] in ("other kinds", "news")
        if not is_plentiful or chooser.random() < 0.5:
            pieces = [p for p in window.pieces if p <= NAME or chooser.random() > PIECES_DROPPED]
            chosen.append(Example(Window(tuple(pieces), pieces.index(NAME)), tone, source))
    return chosen


def last_pass(network: Network, examples: Sequence[Example], chooser: random.Random) -> None:
    """Train once more, and keep half of the change."""
    before = copy.deepcopy(network)
    shares = {"en": LAST_ENGLISH, "other kinds": 0}
    chosen = [one for one in examples if chooser.random() < shares.get(SOURCES[one.source], 1)]
    network.freeze_below(len(network.layers) // 2)
    fit(network, [epoch(chosen, chooser)], LAST_RATE, chooser)
    network.move_towards(before, 0.5)


def exported(network: Network) -> Arrays:
    """The network's weights as `Encoder` reads them."""
    arrays = {"depth": np.array(len(network.layers)), "positions": network.positions.numpy()}
    for name, tensor in network.state_dict().items():
        is_large = name.startswith("layers.") and tensor.ndim == 2
        arrays |= quantised(name, tensor.numpy()) if is_large else {name: tensor.numpy()}
    arrays["biases"] = arrays["biases"][list(map(SOURCES.index, LANGUAGES))]
    return arrays


def calibrated(arrays: Arrays, labels: Sequence[Label]) -> Arrays:
    """The model with each language's bias and threshold, chosen on the labels for tuning."""
    model = ToneModel(arrays | {"thresholds": np.ones(len(LANGUAGES))})
    tuning = [one for one in labels if one.part == "tune" and one.is_person_or_organisation]
    shifts, thresholds = [], []
    for language in LANGUAGES:
        chosen = [one for one in tuning if one.language == language]
        texts, starts, ends, tones, *_ = zip(*chosen, strict=True)
        scores, _ = model.scores(texts, starts, ends, SERIAL)
        true = np.array(list(map(TONES.index, tones)))
        shifts.append(best_shift(true, scores))
        probabilities, origins = softmax(scores + shifts[-1]), np.array([o.origin for o in chosen])
        groups = [origins == origin for origin in THRESHOLD_ORIGINS[language]]
        thresholds.append(max(sure_threshold(true[g], probabilities[g]) for g in groups))
    biases = (arrays["biases"] + shifts).astype(np.float32)
    return arrays | {"biases": biases, "thresholds": np.array(thresholds)}


def rebuild(data: Path) -> None:
    labels = all_labels(data)
    training = [label for label in labels if label.part == "train"]
    numbers, texts, scores = choose_pieces(data, training)
    vocabulary = Vocabulary(texts, scores)
    examples = [example(label, vocabulary) for label in training]

    weights = load_file(data / ENCODER / "model.safetensors")
    # The pieces' vectors are not trained, so the rest learns to work with them as rounded.
    arrays = quantised("pieces", weights["embeddings.word_embeddings.weight"][numbers].numpy())
    torch.manual_seed(0)
    network = Network(
        weights, torch.tensor(arrays["pieces"] * arrays["pieces_scale"]), len(SOURCES)
    )
    short_run, chooser = copy.deepcopy(network), random.Random(0)
    by_people = [one for one in examples if SOURCES[one.source] not in ("news", "fiction")]
    fit(short_run, [by_people], RATE, chooser)
    fit(network, [epoch(examples, chooser) for _ in range(EPOCHS)], RATE, chooser)
    network.move_towards(short_run, SHORT_RUN_SHARE)
    last_pass(network, examples, chooser)

    arrays |= {"piece_texts": np.array(texts), "piece_scores": np.array(scores)} | exported(network)
    save_model(MODEL_FILE, KIND, VERSION, calibrated(arrays, labels))
