"""Page kind, text, dates and authors, out-of-fold by domain, beside the paper and trafilatura."""

from collections import defaultdict
from datetime import UTC
from pathlib import Path

import trafilatura
from harness import arguments, print_table
from pages_common import fold_models, labelled, saved_pages

from svodka.pages.extraction import extract_fields, score_page
from svodka.pages.scoring import LabelledPrediction, predict, score_predictions, text_scores


def kind_table(rows, trials):
    # picked-ru has articles and navigation pages of one age, so the age cannot help there.
    subsets = {
        "Russian": lambda row: row["lang"] == "ru",
        "English": lambda row: row["lang"] == "en",
        "picked-ru alone": lambda row: row["set"] == "picked-ru",
    }
    columns = [
        score_predictions([t for row, t in zip(rows, trials, strict=True) if chosen(row)], name)
        for name, chosen in subsets.items()
    ]
    print_table(
        ["Balanced accuracy", *subsets],
        (
            [line[0].method + ", whole page" * line[0].whole_page]
            + [scores.balanced_accuracy for scores in line]
            for line in zip(*columns, strict=True)
        ),
    )


def ours(layout, model):
    page = extract_fields(score_page(layout, model), 1.0, None, UTC, None)
    day = page.published and page.published.date().isoformat()
    return {"title": page.title, "text": page.text, "date": day, "authors": page.authors}


def theirs(content):
    found = trafilatura.bare_extraction(content, with_metadata=True, include_comments=False)
    found = found.as_dict() if found else {}
    return {
        "title": found.get("title") or "",
        "text": found.get("text") or "",
        "date": found.get("date"),
        "authors": (found.get("author") or "").split("; "),
    }


def text_table(articles):
    sets = defaultdict(list)
    for row, reference, *results in articles:
        if reference:
            # The references of daniel include the headline.
            titled = row["set"] == "daniel"
            texts = [with_title(result) if titled else result["text"] for result in results]
            sets[f"daniel, {row['lang']}" if titled else row["set"]].append((*texts, reference))
    print_table(
        ["Text", "Pages", "Precision", "Recall", "F1", "trafilatura F1"],
        (
            [
                name,
                len(pages),
                *text_scores((text, reference) for text, _, reference in pages),
                text_scores((text, reference) for _, text, reference in pages)[2],
            ]
            for name, pages in sorted(sets.items())
        ),
    )


def with_title(result):
    """trafilatura often has the headline in its text already."""
    has_it = result["title"] in result["text"][: len(result["title"]) + 100]
    return result["text"] if has_it else f"{result['title']}\n{result['text']}"


def snippet_f1(pairs):
    found = wrong = missed = 0
    for row, result in pairs:
        text = " ".join(with_title(result).split())
        wanted = [" ".join(snippet.split()) in text for snippet in row["must_have"]]
        found, missed = found + sum(wanted), missed + wanted.count(False)
        wrong += sum(" ".join(snippet.split()) in text for snippet in row["must_not_have"])
    return 2 * found / (2 * found + wrong + missed)


def right_dates(pairs):
    return sum(result["date"] == row["published"][:10] for row, result in pairs) / len(pairs)


def right_authors(pairs):
    def names(entry):
        return {name.casefold() for name in entry["authors"]}

    return sum(names(row) == names(result) for row, result in pairs) / len(pairs)


def field_table(articles):
    measures = [
        ("Day right", right_dates, lambda row: isinstance(row.get("published"), str)),
        ("All authors right", right_authors, lambda row: row.get("authors")),
        ("Snippet F1, trafilatura's set", snippet_f1, lambda row: row["set"] == "trafilatura"),
    ]
    lines = []
    for name, measure, applies in measures:
        chosen = [article for article in articles if applies(article[0])]
        scores = [measure([(article[0], article[side]) for article in chosen]) for side in (2, 3)]
        lines.append([name, len(chosen), *scores])
    print_table(["Field", "Pages", "Svodka", "trafilatura"], lines)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the five models")
    given = parser.parse_args()
    saved = saved_pages(given.data)
    pages = [labelled(row, content) for row, content in saved]
    model_without = fold_models(given.data, given.cache)
    trials = [
        LabelledPrediction(p.is_article, p.text, predict(model_without(p.site), p.layout))
        for p in pages
    ]
    kind_table([row for row, _ in saved], trials)
    articles = [
        (row, page.text, ours(page.layout, model_without(page.site)), theirs(content))
        for (row, content), page in zip(saved, pages, strict=True)
        if row["kind"] == "article"
        and (row.get("text") or row.get("published") or "must_have" in row)
    ]
    text_table(articles)
    field_table(articles)
