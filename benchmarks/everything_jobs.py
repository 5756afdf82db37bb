"""The rows of the table of everything. Each part makes its inputs, and yields its jobs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from collect_common import mail_server
from everything_inputs import feeds, labelled, last_week, named, pages, two_days, write_objects
from generate import generate
from harness import peer

import svodka

# With the most articles that each can take in a laptop's memory and in minutes.
PEERS = {
    "reprints": ("datasketch_lsh", 200_000),
    "stories": ("tfidf_linkage", 20_000),
    "order": ("scipy_order", 5_000),
    "digest": ("tfidf_linkage", 20_000),
    "extract": ("trafilatura_pages", 20_000),
}
VERBS = ("read", "reprints", "stories", "order", "classify", "names", "repeats", "digest", "map")
DOCUMENTS = {"digest": "out.docx", "map": "out.html"}
REPORTS = ("docx", "html", "pdf", "md", "xlsx", "json")
TABLES = ("jsonl", "csv", "xlsx", "parquet")
EXAMPLES = 200
MOST_LABELLED_PAGES = MOST_TONES = 20_000
MAIL = """
[mail]
host = "127.0.0.1"
port = {port}
security = "none"
from = "press@example.org"
to = ["director@example.org"]
"""


@dataclass(frozen=True)
class Job:
    name: str
    words: Sequence[object] | None
    call: Callable[[], object]
    peer: Sequence[object] | None = None
    # It changes a workspace for the jobs after it, so it runs once, whether it is timed or not.
    is_step: bool = False


def _verb(verb, given, size, folder):
    document = [folder / DOCUMENTS[verb]] if verb in DOCUMENTS else []
    name, most = PEERS.get(verb, ("", 0))
    return Job(
        verb,
        [verb, given, "-o", *(document or [folder / "out.jsonl"])],
        partial(getattr(svodka, verb), given, *document),
        peer(name, given) if size <= most else None,
    )


def _with_options(name, verb, given, output, **options):
    """A verb with its options. A function writes only a document."""
    flags = [word for option, value in options.items() for word in (f"--{option}", value)]
    document = [] if output.suffix == ".jsonl" else [output]
    call = partial(getattr(svodka, verb), given, *document, **options)
    return Job(name, [verb, given, *flags, "-o", output], call)


def verbs(data, size, folder):
    articles, table = generate(data, size), folder / "out.jsonl"
    yield from (_verb(verb, articles, size, folder) for verb in VERBS)
    examples, model = labelled(generate(data, EXAMPLES)), folder / "rubrics.npz"
    job = _with_options("classify --examples", "classify", articles, table, examples=examples)
    yield replace(job, peer=peer("rubrics_svm", examples, articles))
    svodka.train("rubrics", examples, model)
    yield _with_options("classify --rubrics MODEL", "classify", articles, table, rubrics=model)


def going_on(data, size, folder):
    """Today is the last tenth of the articles."""
    saved, today = two_days(generate(data, size), folder)
    table = folder / "out.jsonl"
    yield _with_options("stories, the last tenth", "stories", today, table)
    yield _with_options("stories --previous", "stories", today, table, previous=saved)


def on_objects(data, size, folder):
    articles, objects, table = generate(data, size), write_objects(folder), folder / "out.jsonl"
    yield _with_options("mentions", "mentions", articles, table, objects=objects)
    options = {"objects": objects, **last_week(size)}
    yield _with_options("report", "report", articles, folder / "out.docx", **options)
    if size <= MOST_TONES:
        yield _verb("tone", named(articles, folder), size, folder)


def on_pages(data, size, folder):
    given = pages(generate(data, size))
    yield _verb("extract", given, size, folder)
    if size <= MOST_LABELLED_PAGES:
        yield from _learning("pages", given, folder)


def on_labels(data, size, folder):
    given = labelled(generate(data, size))
    for what in ("stories", "storylines", "order", "rubrics"):
        yield from _learning(what, given, folder)
    grouped = partial(svodka.digest, given, document := folder / "out.docx", story_column="story")
    words = ["digest", given, "--story-column", "story", "-o", document]
    yield Job("digest --story-column", words, grouped)


def _learning(what, given, folder):
    yield Job(f"evaluate {what}", ["evaluate", what, given], partial(svodka.evaluate, what, given))
    if what != "order":
        call = partial(svodka.train, what, given, model := folder / "model.npz")
        yield Job(f"train {what}", ["train", what, given, "-o", model], call)


class Twins:
    """Two workspaces that go through the same steps: one by commands, and one by functions."""

    def __init__(self, folder):
        self.command, self.python = folder / "command", folder / "python"

    def job(self, name, words, call, is_step=True):
        words = [*words, "--workspace", self.command]
        return Job(name, words, partial(call, workspace=self.python), None, is_step)

    def verb(self, name, *values, is_step=True):
        return self.job(name, [name, *values], partial(getattr(svodka, name), *values), is_step)

    def method(self, words, method, *values, is_step=True):
        def call(workspace):
            getattr(svodka.Workspace(workspace), method)(*values)

        name = " ".join(word for word in words if word != "-o")
        return self.job(name, [*words, *values], call, is_step)

    def configure(self, settings, alerts=()):
        for side in (self.command, self.python):
            write_objects(svodka.init(side).folder, alerts)
            with (side / "svodka.toml").open("a", encoding="utf-8") as file:
                file.write(settings)

    def filled(self):
        """A workspace that has taken the steps so far, since one of the two may be left out."""
        return max(
            self.command, self.python, key=lambda side: svodka.Workspace(side).counts().articles
        )


def workspace(data, size, folder):
    articles, desk, document = generate(data, size), Twins(folder), folder / "out.docx"
    yield desk.verb("init")
    with mail_server.serving(mail_server.Mailbox()) as port:
        desk.configure(MAIL.format(port=port))
        yield desk.verb("add", articles)
        yield desk.verb("draft")
        one, other, third = (
            s.id for s in svodka.draft(workspace=desk.filled(), limit=3).stories[:3]
        )
        yield desk.method(["edit", "hide"], "hide", third)
        yield desk.method(["edit", "merge"], "merge", one, other)
        yield desk.method(["edit", "undo"], "undo")
        yield desk.verb("search", "москва", is_step=False)
        yield desk.method(["export", "-o"], "export_to", folder / "out.jsonl", is_step=False)

        week = last_week(size)
        words = ["report", "--since", week["since"], "--until", week["until"], "-o", document]
        yield desk.job(
            "report, stored", words, partial(svodka.report, None, document, **week), False
        )
        first = svodka.mentions(workspace=desk.filled(), **week)[0]
        values = first.id, first.object, "negative"
        yield desk.job(
            "correct-tone", ["correct-tone", *values], partial(svodka.correct_tone, *values)
        )

        publish = partial(svodka.digest, None, document, publish=True)
        yield desk.job("digest --publish", ["digest", "--publish", "-o", document], publish)
        yield desk.verb("editions", is_step=False)
        yield desk.verb("send")
    yield desk.job("backup", ["backup", folder / "copy"], partial(svodka.backup, folder / "copy 2"))
    yield desk.job("prune", ["prune", "--before", "1d"], partial(svodka.prune, "1d"))


def collecting(data, size, folder, alerts=()):
    desk = Twins(folder)
    with (
        feeds(generate(data, size)) as addresses,
        mail_server.serving(mail_server.Mailbox()) as port,
    ):
        sources = "".join(f'[[source]]\nurl = "{address}"\n' for address in addresses)
        limits = "\n[collection]\nrate = 1_000_000\ntotal = 3600\n"
        desk.configure(MAIL.format(port=port) + limits + sources, alerts)
        yield desk.job("update, with alerts" if alerts else "update", ["update"], svodka.update)
    if not alerts:
        yield desk.verb("sources", is_step=False)
        yield desk.verb("remove", addresses[0])


def writing(name, suffixes, data, size, folder):
    verb = {"rows": svodka.read, "digest": svodka.digest, "report": svodka.report}[name]
    options = {"objects": write_objects(folder), **last_week(size)} if name == "report" else {}
    result = verb(generate(data, size), **options)
    for suffix in suffixes:
        yield Job(f"{name}.write: {suffix}", None, partial(result.write, folder / f"out.{suffix}"))


PARTS = (
    *(verbs, going_on, on_objects, on_pages, on_labels, workspace, collecting),
    partial(collecting, alerts=("negative", "surge")),
    partial(writing, "digest", (*REPORTS, "atom")),
    partial(writing, "report", REPORTS),
    partial(writing, "rows", TABLES),
)
