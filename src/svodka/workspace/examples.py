"""The examples that a workspace's rubrics learn from, which come from files or from its stories."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import orjson

from svodka.collect.identity import short_hash
from svodka.compose.plan import OTHER
from svodka.errors import InputError, UsageError
from svodka.messages import Message
from svodka.model import Article
from svodka.pipeline.reading import read
from svodka.pipeline.rubric_sets import MAX_LEARNED_RUBRICS, labels_of
from svodka.stages.rubrics import RubricSet
from svodka.stages.rubrics.rubric import name_key
from svodka.workspace.context import Context
from svodka.workspace.draft.pages import stored_stories
from svodka.workspace.errors import NotFound
from svodka.workspace.folder import EXAMPLES, file_state, write_text
from svodka.workspace.store.articles import in_time_order, select, story_number

# Every draft is fitted together with all of them.
MOST_EXAMPLES = 20_000
# How many of its storylines a built-in rubric gets as examples when it becomes the user's own.
_SEEDS = 30


@dataclass(frozen=True)
class Example:
    """An article under a rubric, which is named by its path, as in «Газпром / Суды»."""

    rubric: str
    title: str
    text: str

    @classmethod
    def of(cls, article: Article, rubric: str) -> "Example":
        return cls(rubric, article.title, article.text)

    @property
    def id(self) -> str:
        """That of its text, whatever the rubric."""
        return short_hash(self.title, self.text)


def stored_examples(context: Context) -> list[Example]:
    path = context.folder / EXAMPLES

    def load() -> list[Example]:
        articles = read(path, jobs=1) if path.exists() else ()
        return [Example.of(one, rubric) for one in articles for rubric in labels_of(one)]

    return context.cached("examples", file_state(path), load)


def count_examples(context: Context) -> dict[str, int]:
    """The examples of each rubric by its path, with those of a file that svodka.toml names."""
    rubrics = context.settings().rubrics
    if not (isinstance(rubrics, RubricSet) and rubrics.examples):
        return {}
    # Each rubric's name is among its examples.
    paths, counts = rubrics.paths, Counter(rubrics.examples.rubrics.tolist())
    found = {paths[rubric]: counts[rubric] - 1 for rubric in sorted(counts) if rubric >= 0}
    if counts[-1]:
        named = (one.rubric for one in stored_examples(context) if is_other(one.rubric))
        found[next(named, OTHER[context.settings().language or "ru"])] = counts[-1] - 1
    return found


def uses_built_in(context: Context) -> bool:
    rubrics = context.settings().rubrics
    return rubrics is None or (isinstance(rubrics, RubricSet) and rubrics.built_in)


def labelled_examples(articles: Sequence[Article], rubric: str | None) -> list[Example]:
    """The articles as examples of `rubric` or, without one, of the rubrics that they name."""
    examples = [
        Example.of(one, name)
        for one in articles
        for name in ([rubric] if rubric else labels_of(one))
    ]
    if not examples:
        raise InputError(Message("workspace.examples_unlabelled"))
    return examples


def story_examples(context: Context, stories: Sequence[str], rubric: str) -> list[Example]:
    """The best article of each story, after examples that keep any built-in rubrics at work."""
    is_built_in, examples = uses_built_in(context), []
    with context.database.reading() as db:
        layout, chosen = context.layout(db), [str(story_number(db, story)) for story in stories]

        def best(story: str) -> Article:
            if story in layout:
                return stored_stories(db, [story])[story].coverage[0].article
            return in_time_order(select(db, "story = ?", int(story)))[0].article

        for section in layout.sections if is_built_in else ():
            leads = (layout.block(storyline)[0] for storyline in section.storylines)
            seeds = [lead for lead in leads if lead in layout.shown and lead not in chosen]
            articles = list(map(best, seeds[:_SEEDS]))
            if not (articles or is_other(section.name)):
                # A rubric that is empty today starts from its name.
                articles = [Article(title=section.name)]
            examples += [Example.of(article, section.name) for article in articles]
        return examples + [Example.of(best(story), rubric) for story in chosen]


def add_examples(context: Context, given: Sequence[Example]) -> list[str]:
    """Store examples in place of any with the same texts. Returns the rubrics that are new."""
    if not context.config.takes_examples:
        raise UsageError(Message("workspace.takes_no_examples"))
    own = context.settings().rubrics
    own = own if isinstance(own, RubricSet) and not own.built_in else RubricSet(())
    paths = own.paths
    known = {key: paths[at] for key, at in own.positions.items()}
    names = dict(known)
    examples = [
        replace(one, rubric=names.setdefault(name_key(one.rubric), " ".join(one.rubric.split())))
        for one in given
    ]
    if "" in names:
        raise UsageError(Message("workspace.unnamed_rubric"))
    ids = {example.id for example in examples}
    _change(context, lambda old: [*(one for one in old if one.id not in ids), *examples])
    return [name for key, name in names.items() if key not in known and not is_other(name)]


def remove_examples(context: Context, rubric: str, id_: str | None = None) -> None:
    """Remove one example of a rubric, or else all of it and of the rubrics nested in it."""

    def is_removed(one: Example) -> bool:
        if id_ is None:
            parents = accumulate(one.rubric.split(" / "), "{} / {}".format)
            return name_key(rubric) in map(name_key, parents)
        return (name_key(one.rubric), one.id) == (name_key(rubric), id_)

    if id_ is not None and not any(map(is_removed, stored_examples(context))):
        raise NotFound(Message("workspace.no_example"))
    _change(context, lambda old: [one for one in old if not is_removed(one)])


def rename_rubrics(context: Context, names: Mapping[str, str]) -> None:
    """Have the examples of each old path, a key of `names`, follow it to the new one."""
    new = {name_key(old): name for old, name in names.items()}
    _change(
        context,
        lambda old: [replace(one, rubric=new.get(name_key(one.rubric), one.rubric)) for one in old],
    )


def is_other(name: str) -> bool:
    """Whether it is the name of the section for what matches no rubric."""
    return name_key(name) in map(name_key, OTHER.values())


def _change(context: Context, change: Callable[[list[Example]], list[Example]]) -> None:
    path = context.folder / EXAMPLES
    with context.database.alone("examples"):
        old = stored_examples(context)
        new = list(dict.fromkeys(change(old)))
        if len(new) > MOST_EXAMPLES:
            raise InputError(Message("workspace.many_examples", limit=MOST_EXAMPLES))
        if len({one.rubric for one in new}) > MAX_LEARNED_RUBRICS:
            raise InputError(Message("digest.too_many_rubrics", limit=MAX_LEARNED_RUBRICS))
        if not new:
            path.unlink(missing_ok=True)
        elif new != old:
            rows = ({"id": f"{one.id}-{at}", **vars(one)} for at, one in enumerate(new))
            write_text(path, "".join(f"{orjson.dumps(row).decode()}\n" for row in rows))
