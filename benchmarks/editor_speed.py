"""What the analyst waits for in Chromium, with a small and a large workspace."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from harness import SVODKA, arguments, load, print_table
from playwright.sync_api import sync_playwright
from workspace_speed import QUERIES, WHOLE, fill

import svodka

# Milliseconds from an act until the frame after a new element that matches the selector.
TIMER = """
window.timed = (act, selector) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`no new ${selector} in a minute`)), 60000);
  const [start, old] = [performance.now(), new Set(document.querySelectorAll(selector))];
  const watcher = new MutationObserver(() => {
    if ([...document.querySelectorAll(selector)].every((each) => old.has(each))) return;
    watcher.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - start));
  });
  watcher.observe(document, { childList: true, subtree: true });
  act();
});
window.opened = timed(() => {}, ".card").then(() => performance.now());
"""
PRESS = """([key, selector]) => timed(
  () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })), selector
)"""
GO = "([place, selector]) => timed(() => (location.hash = place), selector)"
REPEATS = 5
OBJECTS = {"Минздрав": "Минздрав", "Роспотребнадзор": "Роспотребнадзор", "Apple": "Apple"}


@contextmanager
def serving(folder):
    command = [*SVODKA, "serve", "--port", "0", "--workspace", folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            threading.Thread(target=sys.stderr.writelines, args=(server.stderr,)).start()
            yield url
        finally:
            server.terminate()
            server.wait()


def build(folder, articles, drafted, stored):
    workspace = svodka.init(folder)
    if older := articles[-stored:-drafted]:
        workspace.add(older, archive=True)
    workspace.add(articles[-drafted:])
    fill(folder, stored, indexed=WHOLE)
    workspace.refresh()


def opening(page):
    url = page.url.partition("#")[0]
    page.goto("about:blank")
    page.goto(url)
    return page.evaluate("opened")


def editing(page):
    page.keyboard.press("j")
    return page.evaluate(PRESS, ["h", ".toast"])


def merging(page):
    for key in "jxj":
        page.keyboard.press(key)
    return page.evaluate(PRESS, ["m", ".toast"])


def searching(page, query):
    return visiting(page, f"#/search?query={query}", ".entries li, .empty")


def api_of(page):
    return page.url.partition("#")[0] + "api"


def visiting(page, place, selector):
    page.evaluate(GO, ["#/search", ".empty"])
    return page.evaluate(GO, [place, selector])


def reporting(page, turns):
    """A week's report. Every other one begins a day earlier, so that none is kept from before."""
    return visiting(page, f"#/report?days={7 + next(turns[page]) % 2}", ".mention")


def correcting(page):
    page.keyboard.press("j")
    return page.evaluate(PRESS, ["m", ".mention"])


def follow_objects_and_teach_rubrics(page):
    api = api_of(page)
    objects = [{"name": name, "query": query} for name, query in OBJECTS.items()]
    story = page.request.get(f"{api}/draft?limit=1", timeout=0).json()["stories"][0]
    page.request.put(f"{api}/objects", data={"objects": objects})
    example = {"rubric": story["section"], "stories": [story["id"]]}
    page.request.post(f"{api}/examples", data=example, timeout=0)
    page.request.post(f"{api}/refresh", timeout=0)
    opening(page)


def editing_during_update(page, path):
    opening(page)
    api = api_of(page)
    file = {"name": path.name, "mimeType": "application/gzip", "buffer": path.read_bytes()}
    page.request.post(f"{api}/files?wait=false", multipart={"files": file})
    times = []
    while page.request.get(f"{api}/status").json()["job"]:
        times.append(editing(page))
        page.evaluate(PRESS, ["u", ".toast"])
        # An analyst's pace, which leaves the update time to work.
        page.wait_for_timeout(300)
    return times


def in_turns(steps, pages, repeats):
    """The workspaces take turns, so that drift in the machine's speed hits both alike."""
    for name, step in steps.items():
        rounds = [[step(page) for page in pages] for _ in range(repeats)]
        yield name, *map(statistics.median, zip(*rounds, strict=True))


def measure(pages, arriving, repeats):
    steps = {"opening the draft": opening, "an edit": editing, "a merge": merging}
    steps |= {f"search: `{query}`": partial(searching, query=query) for query in QUERIES}
    yield from in_turns(steps, pages, repeats)
    busy = [editing_during_update(page, arriving) for page in pages]
    yield "an edit during an update", *map(statistics.median, busy)
    yield "the slowest such edit", *map(max, busy)

    # Last, since objects and examples make a draft slower to compose.
    for page in pages:
        follow_objects_and_teach_rubrics(page)
    places = {
        "the settings": ("#/settings", ".setting"),
        "a rubric's examples": ("#/rubrics", ".examples li"),
        "an object's live count": ("#/objects", ".entries h3"),
    }
    steps = {name: partial(visiting, place=p, selector=s) for name, (p, s) in places.items()}
    report = partial(reporting, turns={page: count() for page in pages})
    # Later ones have the tones that the first has guessed.
    yield from in_turns({"the first week's report": report}, pages, 1)
    steps["a later report"] = report
    steps["correcting a mention"] = correcting
    yield from in_turns(steps, pages, repeats)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--drafted", type=int, default=5_000, help="articles in the large draft")
    parser.add_argument("--stored", type=int, default=200_000, help="in the large archive")
    given = parser.parse_args()
    news = sorted(load(given.data / "bulk/ru_news.jsonl.gz"), key=lambda row: row["published"])
    # Posts of the same days bring the 4,605 articles up to 5,000.
    posts = load(given.data / "bulk/ru_posts.jsonl.gz")[: max(given.drafted - len(news), 0)]
    articles = [post | {"published": news[0]["published"]} for post in posts] + news

    sizes, pages = ((200, 2_000), (given.drafted, given.stored)), []
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for drafted, stored in sizes:
            build(folder := Path(scratch, str(drafted)), articles, drafted, stored)
            pages.append(page := browser.new_page())
            page.add_init_script(TIMER)
            page.goto(stack.enter_context(serving(folder)))
        rows = measure(pages, given.data / "bulk/en_news.jsonl.gz", given.runs * REPEATS)
        print_table(
            (
                "",
                *(f"{drafted:,} drafted, {stored:,} stored" for drafted, stored in sizes),
                "ratio",
            ),
            [(n, f"{small:.0f} ms", f"{large:.0f} ms", large / small) for n, small, large in rows],
        )


if __name__ == "__main__":
    main()
