"""The saved pages, and page models that have not seen a given site."""

import sys
from pathlib import Path

from svodka.pages import PageModel
from svodka.pages.page_model import fit_without_each_fold, fold_of

sys.path.append(str(Path(__file__).parent.parent))
from training.pages import labelled, saved_pages, training_pages

__all__ = ["fold_models", "labelled", "saved_pages"]

FOLDS = 5


def fold_models(data, cache=None):
    """A function from a domain to the model fitted without it; `cache` keeps the models."""
    files = [Path(cache, f"{fold}.npz") for fold in range(FOLDS)] if cache else []
    if files and all(file.exists() for file in files):
        models = [PageModel.load(file) for file in files]
    else:
        pages = training_pages(saved_pages(data))
        models = list(fit_without_each_fold(pages, FOLDS, base=None))
        for model, file in zip(models, files, strict=False):
            file.parent.mkdir(exist_ok=True)
            model.save(file)
    return lambda domain: models[fold_of(domain, FOLDS)]
