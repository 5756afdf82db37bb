"""Time and memory on generated gzipped JSON Lines: `stories` to Parquet, documents to Word.

Memory is the peak of the resident sizes of all the command's processes together.
"""

import statistics
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
from generate import PER_DAY, START, generate
from harness import SVODKA, Cost, arguments, peer, print_table
from report_speed import write_objects

PARTS = ("million", "peer", "cores", "day", "undated", "dask", "verbs", "digest", "report")
SAMPLE_SECONDS = 0.25


def measure(command):
    """The cost of the whole process tree, and what the command printed."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in tree))
            time.sleep(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
        return Cost(seconds, peak / 2**20), output.read()


def rows(given, folder):
    million, tenth = given.size, given.size // 10

    def output_of(*run):
        return folder / f"{'-'.join(map(str, run))}.parquet"

    @cache
    def cost(verb, count, per_day=PER_DAY, *options, suffix=".parquet"):
        source, output = generate(given.data, count, per_day), output_of(verb, count, *options)
        output = output.with_suffix(suffix)
        if verb == "report":
            options = "--objects", write_objects(folder), *options
        command = [*SVODKA, verb, source, "-o", output, *options]
        costs = [measure(command)[0] for _ in range(given.runs)]
        return Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs))

    if "million" in given.parts:
        small, large = cost("stories", tenth), cost("stories", million)
        yield f"{tenth:,} articles", small, ""
        yield f"{million:,} articles", large, f"{large.seconds / small.seconds:.1f}× the time"
    if "peer" in given.parts:
        ours, source = cost("stories", million), generate(given.data, million)
        timed, rest = measure(peer("tfidf_linkage_blocks", source, given.peer_every))
        theirs = Cost(timed.seconds + float(rest), timed.mebibytes)
        scaled = f" (one block in {given.peer_every} timed, and scaled up)" * (given.peer_every > 1)
        ratio = f"Svodka is {theirs.seconds / ours.seconds:.1f}× as fast"
        yield f"TF-IDF and average linkage on each two days of {million:,}{scaled}", theirs, ratio
    if "cores" in given.parts:
        count = given.cores_size or million
        one, every = cost("stories", count, PER_DAY, "--jobs", 1), cost("stories", count)
        ratio = f"{psutil.cpu_count()} cores give {one.seconds / every.seconds:.2f}×"
        yield f"{count:,} articles, `--jobs 1`", one, ratio
    if "dask" in given.parts:
        cost("stories", tenth)
        dask = cost("stories", tenth, PER_DAY, "--cluster", "local")
        files = output_of("stories", tenth), output_of("stories", tenth, "--cluster", "local")
        verdict = "the same file" if files[0].read_bytes() == files[1].read_bytes() else "DIFFERENT"
        yield f"{tenth:,} articles, `--cluster local`", dask, verdict
    if "day" in given.parts:
        yield f"one day of {tenth:,}", cost("stories", tenth, tenth), ""
    if "undated" in given.parts:
        yield f"{2 * tenth:,} undated", cost("stories", 2 * tenth, None), ""
    if "verbs" in given.parts:
        for verb in ("reprints", "classify"):
            yield f"`{verb}`, {2 * tenth:,} articles", cost(verb, 2 * tenth), ""
    if "digest" in given.parts:
        for count, suffix in ((2 * tenth, ".docx"), (2 * tenth, ".json"), (million, ".docx")):
            yield f"`digest` of {count:,} to {suffix}", cost("digest", count, suffix=suffix), ""
    if "report" in given.parts:
        for name, period in (("the last week", ()), ("all", ("--since", START.date()))):
            spent = cost("report", million, PER_DAY, *period, suffix=".docx")
            yield f"`report` on {name} of {million:,}", spent, ""


def main():
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--size", type=int, default=1_000_000, help="of the largest input")
    parser.add_argument("--cores-size", type=int, help="a smaller input for the run on one core")
    parser.add_argument(
        "--peer-every", type=int, default=1, help="time the peer on every k-th block"
    )
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Run", "Cost", "Comparison"], rows(parser.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()
