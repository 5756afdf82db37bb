"""What the analyst waits for in Chromium, with a small and a large workspace."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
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
PRESS = """key => timed(
  () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })), ".toast"
)"""
GO = "([place, selector]) => timed(() => (location.hash = place), selector)"
REPEATS = 5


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


def measure(page, url, arriving, runs):
    def opening():
        page.goto("about:blank")
        page.goto(url)
        return page.evaluate("opened")

    def editing():
        page.keyboard.press("j")
        return page.evaluate(PRESS, "h")

    def merging():
        for key in "jxj":
            page.keyboard.press(key)
        return page.evaluate(PRESS, "m")

    def searching(query):
        page.evaluate(GO, ["#/search", ".empty"])
        return page.evaluate(GO, [f"#/search?query={query}", ".entries li, .empty"])

    def median(step):
        return statistics.median(step() for _ in range(runs * REPEATS))

    times = {"opening the draft": median(opening), "an edit": median(editing)}
    times["a merge"] = median(merging)
    times |= {f"search: `{query}`": median(lambda q=query: searching(q)) for query in QUERIES}

    opening()
    page.request.post(f"{url}api/files?wait=false", multipart={"files": arriving})
    busy = []
    while page.request.get(f"{url}api/status").json()["job"]:
        busy.append(editing())
        page.evaluate(PRESS, "u")
        # An analyst's pace, which leaves the update time to work.
        page.wait_for_timeout(300)
    times["an edit during an update"] = statistics.median(busy)
    times["the slowest such edit"] = max(busy)
    return times


def main():
    parser = arguments(__doc__)
    parser.add_argument("--drafted", type=int, default=5_000, help="articles in the large draft")
    parser.add_argument("--stored", type=int, default=200_000, help="in the large archive")
    given = parser.parse_args()
    news = sorted(load(given.data / "bulk/ru_news.jsonl.gz"), key=lambda row: row["published"])
    # Posts of the same days bring the 4,605 articles up to 5,000.
    posts = load(given.data / "bulk/ru_posts.jsonl.gz")[: max(given.drafted - len(news), 0)]
    articles = [post | {"published": news[0]["published"]} for post in posts] + news
    path = given.data / "bulk/en_news.jsonl.gz"
    arriving = {"name": path.name, "mimeType": "application/gzip", "buffer": path.read_bytes()}

    sizes, columns = ((200, 2_000), (given.drafted, given.stored)), []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for drafted, stored in sizes:
            build(folder := Path(scratch, str(drafted)), articles, drafted, stored)
            with serving(folder) as url, browser.new_page() as page:
                page.add_init_script(TIMER)
                columns.append(measure(page, url, arriving, given.runs))
    small, large = columns
    print_table(
        ("", *(f"{drafted:,} drafted, {stored:,} stored" for drafted, stored in sizes), "ratio"),
        [(n, f"{small[n]:.0f} ms", f"{large[n]:.0f} ms", large[n] / small[n]) for n in small],
    )


if __name__ == "__main__":
    main()
