"""The example of a pipeline, and what a type checker makes of the library."""

import runpy
import subprocess
import sys

import matplotlib


def test_the_pipeline_example_prints_its_tables_and_draws_its_plot(
    examples, tmp_path, monkeypatch, capsys
):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    made = runpy.run_path(str(examples / "pipeline.py"))
    assert made["news"].story.notna().all()
    assert made["outlets"].iloc[-1] == made["largest"].source.nunique() > 1
    assert "Озерянск" in capsys.readouterr().out
    assert (tmp_path / "spread.png").read_bytes().startswith(b"\x89PNG")


def test_a_type_checker_knows_the_results_and_rejects_a_misspelt_verb(
    examples, tmp_path, monkeypatch
):
    monkeypatch.setenv("MYPYPATH", str(examples.parent / "src"))
    program = (
        "import svodka\n"
        "reveal_type(svodka.stories([])[0].confidence)\n"
        "reveal_type(svodka.evaluate('rubrics', [])[0].accuracy)\n"
        "reveal_type(svodka.evaluate('order', [])[0].c_tsp)\n"
        "reveal_type(svodka.train('rubrics', [], 'model.npz')[0].examples / 2)\n"
        "svodka.storeis([])\n"
    )
    options = ["--follow-imports=silent", "--no-site-packages", "--ignore-missing-imports"]
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "-c", program],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert checked.stdout.count('float"') == 4
    assert 'has no attribute "storeis"' in checked.stdout
