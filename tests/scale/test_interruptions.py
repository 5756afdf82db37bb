"""Interrupted runs, killed workers and Dask, all on this machine. All text is fictional."""

import gc
import json
import os
import socket
import subprocess
import sys

import distributed
import psutil
import pytest

import svodka
from svodka.scale import cluster

LOOPBACK = "127.0.0.1"

# Has no __main__ guard. It dies without cleaning up if it is told to.
SCRIPT = """
import os, sys
import svodka
from svodka.scale import sizes

def die(label, done, total):
    if sys.argv[1] == "die" and label == "Finding reprints" and done == 2:
        os._exit(9)

sizes.SHARD_WEIGHT = 150_000
options = {"jobs": 2, "cluster": "local"} if sys.argv[1] == "dask" else {"jobs": 1}
rows = svodka.reprints("news.jsonl", work_dir="work", progress=die, **options)
rows.write("rows.jsonl")
print(rows.report)
"""


def at_shard(number, action):
    waiting = [action]

    def progress(label, done, total):
        if label.startswith(("Finding", "Reading batches")) and done == number and waiting:
            waiting.pop()()

    return progress


def press_ctrl_c():
    raise KeyboardInterrupt


def interrupt(verb, inputs, **options):
    with pytest.raises(KeyboardInterrupt):
        verb(inputs, progress=at_shard(2, press_ctrl_c), **options)
    gc.collect()


def has_resumed(rows):
    return "resumed an interrupted run" in str(rows.report)


def test_an_interrupted_run_resumes_and_leaves_nothing(news, shrink):
    options = shrink()
    expected = list(svodka.stories(news, **options))
    interrupt(svodka.stories, news, **options)
    (left,) = options["work_dir"].iterdir()
    assert os.name == "nt" or left.stat().st_mode & 0o077 == 0
    rows = svodka.stories(news, **options)
    assert "shards already finished: 2" in str(rows.report)
    assert list(rows) == expected
    del rows
    gc.collect()
    assert not list(options["work_dir"].iterdir())


def test_stale_shards_are_never_used(news, shrink, tmp_path):
    options = shrink()
    model = tmp_path / "model.npz"
    svodka.train("stories", [a | {"story": a["event"] // 2} for a in news], model)
    interrupt(svodka.stories, news, **options)
    edited = [news[0] | {"text": news[0]["text"][::-1]}, *news[1:]]
    assert not has_resumed(svodka.stories(edited, **options))
    assert not has_resumed(svodka.stories(news, granularity=0.2, **options))
    assert not has_resumed(svodka.stories(news, model=model, **options))
    assert has_resumed(svodka.stories(news, **options))


def test_shards_survive_an_output_that_breaks_off(news, shrink):
    options = shrink()
    for _ in svodka.reprints(news, **options):
        break
    gc.collect()
    assert has_resumed(svodka.reprints(news, **options))


def test_two_runs_at_once_leave_each_other_alone(news, shrink):
    first, second = svodka.reprints(news, **shrink()), svodka.reprints(news, **shrink())
    expected = list(second)
    del second
    gc.collect()
    assert list(first) == expected


def test_extract_resumes_with_the_pages_that_are_unchanged(shrink):
    pages = [f"<html><h1>Мост {n}</h1><p>{'Мост открыт. ' * 50}</p></html>" for n in range(20)]
    options = shrink(3000)
    interrupt(svodka.extract, pages, **options)
    pages[1] = pages[1].replace("Мост", "Порт")
    rows = svodka.extract(pages, **options)
    assert "shards already finished: 1" in str(rows.report)
    assert "Порт" in rows[1].text


def test_a_killed_worker_is_a_clear_error(news, shrink):
    options, earlier = shrink() | {"jobs": 2}, psutil.Process().children()

    def kill_workers():
        for child in psutil.Process().children():
            if child not in earlier and "popen_loky" in " ".join(child.cmdline()):
                child.kill()

    with pytest.raises(svodka.SvodkaError, match="worker process was killed"):
        svodka.reprints(
            [a | {"published": None} for a in news],
            **options | {"progress": at_shard(1, kill_workers)},
        )
    rows = svodka.reprints([a | {"published": None} for a in news], **options | {"jobs": 1})
    assert has_resumed(rows)
    assert sum(row.id != row.original for row in rows) == 200


def test_a_killed_run_resumes_on_a_local_cluster(news, tmp_path):
    def run(mode):
        command = [sys.executable, "-W", "ignore:Warning", "script.py", mode]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, news)), encoding="utf-8")
    (tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    assert run("die").returncode == 9
    finished = run("dask")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "resumed an interrupted run" in finished.stdout
    assert not list((tmp_path / "work").iterdir())
    svodka.reprints(news).write(tmp_path / "whole.jsonl")
    assert (tmp_path / "rows.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_dask_gives_the_local_result_though_a_worker_is_killed(news, shrink, tmp_path):
    svodka.read(news).write(tmp_path / "news.parquet")
    options = shrink()
    svodka.stories(tmp_path / "news.parquet", **options).write(tmp_path / "local.parquet")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
        ) as ours,
        distributed.Client(ours) as client,
    ):
        worker = psutil.Process(min(client.run(os.getpid).values()))
        options |= {"cluster": ours.scheduler_address, "progress": at_shard(1, worker.kill)}
        svodka.stories(tmp_path / "news.parquet", **options).write(tmp_path / "dask.parquet")
        assert not worker.is_running()
    assert (tmp_path / "dask.parquet").read_bytes() == (tmp_path / "local.parquet").read_bytes()


def test_a_scheduler_that_does_not_answer(news, shrink, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind((LOOPBACK, 0))
        with pytest.raises(svodka.SvodkaError, match="cannot reach a Dask scheduler"):
            svodka.reprints(news, cluster=f"{LOOPBACK}:{silent.getsockname()[1]}", **shrink())


def test_a_work_folder_that_cannot_be_made(news, shrink):
    options = shrink()
    options["work_dir"].touch()
    with pytest.raises(svodka.OutputError, match="work_dir="):
        svodka.reprints(news, **options)


def test_an_interrupted_digest_resumes_on_a_local_cluster(news, shrink, tmp_path):
    def stop_when_composing(label, done, total):
        if label.startswith("Composing"):
            press_ctrl_c()

    options = shrink() | {"top": 10, "junk": True}
    svodka.digest(news, tmp_path / "local.json", **options)
    with pytest.raises(KeyboardInterrupt):
        svodka.digest(news, progress=stop_when_composing, **options)
    options |= {"cluster": "local", "jobs": 1}
    assert has_resumed(svodka.digest(news, tmp_path / "dask.json", **options))
    assert (tmp_path / "dask.json").read_bytes() == (tmp_path / "local.json").read_bytes()


def test_a_digest_outlives_an_interrupted_write(news, shrink, tmp_path):
    waiting = [press_ctrl_c]

    def progress(label, done, total):
        if "not shown" in label and done and waiting:
            waiting.pop()()

    digest = svodka.digest(news, top=3, progress=progress, **shrink())
    with pytest.raises(KeyboardInterrupt):
        digest.write(tmp_path / "digest.json")
    assert not (tmp_path / "digest.json").exists()
    assert sum(story.size for story in digest.stories) == len(news)
    assert sum(len(island.circles) for island in svodka.map(digest).layout.islands) == 200
