"""How well the sentence model tells facts from teasers, out of fold.

python benchmarks/sentences_quality.py DATA

Folds are by story where the data names it, else by article. Only sentences that were drawn at
random are scored; those chosen for being doubtful are only trained on.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold

sys.path.insert(0, str(Path(__file__).parents[1]))
from svodka.compose.sentence_model import Kinds
from svodka.text import Lang
from training.sentences import examples, fit

FOLDS = 4


def main(data: Path) -> None:
    found = examples(data)
    roles, corpus, sentences = found.roles, found.roles.corpus, found.sentences
    groups = [str(row.get("story", row["id"])) for row in found.rows]
    scores = np.zeros((len(Kinds._fields), len(sentences)))
    for known, unseen in GroupKFold(FOLDS).split(sentences, groups=groups):
        model = fit(roles.features(sentences[known]), found.kinds[known])
        scores[:, unseen] = model.kinds(roles.features(sentences[unseen]))
    guessed, true = Kinds(*scores), Kinds(*np.eye(len(scores), dtype=bool)[found.kinds].T)

    articles = corpus.sentence_articles[sentences]
    opens = sentences == corpus.article_sentences[articles]
    is_random = np.array([row["sample"] == "random" for row in found.rows])
    is_post, is_english = corpus.title_lengths == 0, corpus.languages == Lang.ENGLISH
    by_rule = (roles.teases | roles.unfit)[sentences]
    print("texts    task                    count  precision  recall  F1    F1 of the word lists")
    for name, texts in (
        ("Russian", ~is_post & ~is_english),
        ("English", is_english),
        ("posts", is_post),
    ):
        for task, part, truth, guess, rule in (
            ("headline with no fact", opens, ~true.fact, guessed.fact < 0.5, by_rule),
            (
                "empty sentence",
                ~opens,
                true.vague | true.filler,
                guessed.vague + guessed.filler > 0.5,
                by_rule | ~roles.quotable[sentences],
            ),
        ):
            part = part & is_random & texts[articles]
            model_scores, rule_scores = (
                precision_recall_fscore_support(truth[part], said[part], average="binary")
                for said in (guess, rule)
            )
            figures = "{:9.2f}  {:6.2f}  {:.2f}".format(*model_scores[:3])
            print(f"{name:8} {task:22} {part.sum():6}  {figures}  {rule_scores[2]:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
