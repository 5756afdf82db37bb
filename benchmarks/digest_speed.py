"""A whole digest in three formats, beside a script that only clusters the same file."""

import tempfile
from pathlib import Path

from harness import SVODKA, arguments, peer, print_table, race


def main():
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["ru_news", "en_news", "ru_posts"])
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"-o{Path(folder, f'digest.{suffix}')}" for suffix in ("docx", "html", "json")]
        for name in options.sets:
            path = options.data / "bulk" / f"{name}.jsonl.gz"
            commands = {
                "ours": [*SVODKA, "digest", path, *outputs],
                "peer": peer("tfidf_linkage", path),
            }
            ours, theirs = race(commands, options.runs).values()
            rows.append((name, ours, theirs, f"{ours.seconds / theirs.seconds:.2f}"))
    print_table(["Set", "svodka digest", "TF-IDF + average linkage", "Ratio of times"], rows)


if __name__ == "__main__":
    main()
