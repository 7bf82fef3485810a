import pytest

from fogbench.core.registry import world_spec
from fogbench.loading.missing_imports import MissingImport, missing_imports
from fogbench.loading.resolve import resolve_entrant


def missing(folder):
    spec = world_spec("hideseek")
    return missing_imports(spec, resolve_entrant(spec, folder))


def test_imports_are_followed_through_the_agents_own_modules(write, tmp_path):
    write("1/agent.py", "import numpy, os.path, absent_a.sub\nfrom brain import net")
    write("1/brain/__init__.py", "from . import memory")
    write("1/brain/memory.py", "def recall():\n    from absent_b import x")
    write("1/brain/net.py", "import agent, absent_a\nimport on_the_path")
    write("1/lib/on_the_path.py", "a = 1\n\nimport absent_c")
    write("1/train.py", "import absent_and_never_imported")
    assert sorted(missing(tmp_path / "1")) == [
        MissingImport("absent_a", "agent.py", 1),
        MissingImport("absent_b", "brain/memory.py", 2),
        MissingImport("absent_c", "lib/on_the_path.py", 3),
    ]


@pytest.mark.parametrize(
    "code",
    [
        "import environment, agent_interface",
        "try:\n    import absent\nexcept (OSError, ImportError):\n    pass",
        "try:\n    import absent\nexcept:\n    pass",
        'if __name__ == "__main__":\n    import absent',
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import absent",
        "import absent\nthis is no Python at all",
        "x = " + "(" * 500,
    ],
)
def test_what_is_not_reported(write, code):
    assert missing(write("1/agent.py", code).parent) == []


def test_another_handler_is_no_fallback(write):
    file = write("1/agent.py", "try:\n    import absent\nexcept KeyError:\n    pass")
    assert [each.module for each in missing(file.parent)] == ["absent"]


def test_the_remedy_names_the_extra_that_has_the_module():
    assert "pip install scikit-learn" in str(MissingImport("sklearn", "agent.py", 1))
    assert "extra" not in str(MissingImport("tensorflow", "agent.py", 1))


@pytest.mark.parametrize("given", ["1", "1/agent.py"])
def test_an_agent_is_another_once_its_module_is_installed(write, tmp_path, monkeypatch, given):
    spec = world_spec("wumpus")
    write("1/agent.py", "import absent_until_later\nclass Agent: ...")
    before = resolve_entrant(spec, tmp_path / given).content_hash
    monkeypatch.syspath_prepend(write("site/absent_until_later.py", "").parent)
    assert resolve_entrant(spec, tmp_path / given).content_hash != before
