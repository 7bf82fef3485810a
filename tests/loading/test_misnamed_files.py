import json

import pytest

from fogbench.core.errors import InputError
from fogbench.core.registry import world_spec
from fogbench.course.checks.submission import check
from fogbench.loading.resolve import resolve_entrant
from tests.support.uploads import IDLER, write_folder, write_zip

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


def test_a_groups_number_may_have_zeros_before_it(tmp_path):
    upload = write_zip(tmp_path / "02.zip", {"02/agent.py": IDLER})
    assert resolve_entrant(world_spec("hideseek"), upload).misnamed == ()


def test_weights_are_sent_to_the_agent_policy(tmp_path, write):
    spec = world_spec("wumpus")
    model = write_zip(tmp_path / "ppo.zip", {"policy.pth": "", "data": ""})
    assert "policy,path=ppo.zip" in resolve_entrant(spec, model).load_error
    with pytest.raises(InputError, match=r"policy,path=.*net\.onnx"):
        resolve_entrant(spec, write("net.onnx", "weights"))
