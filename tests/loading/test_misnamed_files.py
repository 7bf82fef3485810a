import json

import pytest

from fogbench.course.checks.submission import check
from tests.support.uploads import IDLER, write_folder

CELL = {"cell_type": "code", "metadata": {}, "execution_count": None, "source": IDLER}
NOTEBOOK = json.dumps({"cells": [CELL], "metadata": {}, "nbformat": 4, "nbformat_minor": 0})


@pytest.mark.parametrize("world", ["wumpus", "hideseek"])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"agent.py": NOTEBOOK}, "agent.py is a notebook"),
        ({"agent.py": "import aid", "aid.py": "a = 1".encode("utf-16")}, "16: aid.py"),
    ],
)
def test_a_file_that_is_not_what_its_name_says(tmp_path, world, files, cause):
    (problem,) = check(world, write_folder(tmp_path / "1", files)).problems
    assert cause in problem.message.splitlines()[0]


def test_a_lone_notebook_is_an_agent(write):
    verdict = check("wumpus", write("mine.ipynb", NOTEBOOK), options={"max_steps": 3})
    assert (verdict.ok, len(verdict.trials)) == (True, 3)
