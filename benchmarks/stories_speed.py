"""`svodka stories` beside scikit-learn's TF-IDF and SciPy's average linkage, as whole processes."""

from harness import SVODKA, arguments, peer, print_table, race

SETS = ("ru_posts", "ru_news", "en_news")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS, help="files of the bulk folder")
    options = parser.parse_args()
    rows = []
    for name in options.sets:
        path = options.data / "bulk" / f"{name}.jsonl.gz"
        costs = race(
            {"ours": [*SVODKA, "stories", path], "peer": peer("tfidf_linkage", path)}, options.runs
        )
        ours, theirs = costs["ours"], costs["peer"]
        rows.append(
            (
                name,
                f"{ours.seconds:.2f}",
                f"{theirs.seconds:.2f}",
                f"{theirs.seconds / ours.seconds:.1f}×",
                f"{ours.mebibytes:.0f}",
                f"{theirs.mebibytes:.0f}",
                f"{ours.mebibytes / theirs.mebibytes:.2f}",
            )
        )
    header = ("Set", "Svodka, s", "Peer, s", "Speed-up", "Svodka, MiB", "Peer, MiB", "Memory share")
    print_table(header, rows)


if __name__ == "__main__":
    main()
