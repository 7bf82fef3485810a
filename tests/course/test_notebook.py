from pathlib import Path

import nbformat
import pytest

import fogbench

NOTEBOOK = Path(__file__).parents[2] / "examples" / "hideseek.ipynb"


@pytest.mark.slow
def test_the_students_notebook_runs_from_top_to_bottom(tmp_path):
    nbclient = pytest.importorskip("nbclient")
    notebook = nbclient.execute(nbformat.read(NOTEBOOK, 4), cwd=tmp_path)
    *_, game, table, review, check = (c.outputs for c in notebook.cells if c.cell_type == "code")
    assert "data-replay" in game[-1].data["text/html"]
    assert "greedy" in table[-1].data["text/html"]
    assert review[-1].text.startswith("Episode ")
    assert "1: no problems found" in "".join(output.text for output in check)


def test_the_notebook_can_be_handed_in_as_it_is():
    game = fogbench.play("hideseek", NOTEBOOK, "random", options={"max_steps": 2}, isolate=False)
    assert (game.episode.steps, game.episode.faults) == (2, ())
