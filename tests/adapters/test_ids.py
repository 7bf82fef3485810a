import os
import subprocess
import sys
import textwrap

import gymnasium

from fogbench.worlds.cliff import CliffOptions


def python(code, folder=""):
    result = subprocess.run(
        [sys.executable, "-W", "error", "-c", textwrap.dedent(code)],
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")]),
        },
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_importing_registers_the_ids_and_loads_nothing_heavy():
    printed = python("""
        import sys, fogbench, gymnasium
        print(*gymnasium.registry, *sys.modules)
    """)
    names = ["CliffCircular-v0", "CliffCircular-v1", "Wumpus-v0", "HideSeek-v0", "Stones-v0"]
    assert {*names[:2], *(f"fogbench/{name}" for name in [*names, "Fiction-v0"])} <= set(printed)
    heavy = {"numba", "scipy", "pettingzoo", "pygame", "PIL", "fogbench.worlds.cliff"}
    assert not heavy & set(printed)


def test_gymnasium_and_numpy_wait_until_they_are_needed():
    printed = python("import sys, fogbench.course.checks.submission; print(*sys.modules)")
    assert not {"gymnasium", "numpy"} & set(printed)


def test_single_environments_do_without_numba():
    assert python("""
        import sys, fogbench, gymnasium
        for env_id in ("CliffCircular-v1", "fogbench/Wumpus-v0"):
            env = gymnasium.make(env_id)
            env.reset()
            env.step(1)
        print("numba" in sys.modules)
    """) == ["False"]


def test_another_packages_id_is_left_alone():
    assert python("""
        import gymnasium
        gymnasium.register("CliffCircular-v1", "theirs:Env")
        gymnasium.register("fogbench/Wumpus", "theirs:Env")
        import fogbench
        for env_id in ("CliffCircular-v1", "fogbench/CliffCircular-v1"):
            print(gymnasium.spec(env_id).entry_point.split(":")[0])
    """) == ["theirs", "fogbench.adapters.env"]


def test_the_registered_limit_is_the_worlds_default():
    assert gymnasium.spec("CliffCircular-v1").max_episode_steps == CliffOptions().max_episode_steps


def test_another_packages_world_gets_an_id_from_its_spaces(write, tmp_path):
    write("deep_cave-1.dist-info/METADATA", "Name: deep-cave\nVersion: 1\n")
    write("deep_cave-1.dist-info/entry_points.txt", "[fogbench.worlds]\ndeep_cave = deep:SPEC\n")
    write(
        "deep/__init__.py",
        """
        from dataclasses import replace
        from fogbench.worlds import wumpus

        SPEC = replace(wumpus.SPEC, name="deep_cave", package=__name__)
        """,
    )
    write("deep/spaces.py", "from fogbench.worlds.wumpus.spaces import SPACES")
    code = """
        import deep, gymnasium
        from gymnasium.utils.env_checker import check_env

        env = gymnasium.make("fogbench/DeepCave-v0", size=9).unwrapped
        check_env(env)
        envs = gymnasium.make_vec("fogbench/DeepCave-v0", 3)
        print("RESULT", *env.metadata["render_modes"], *envs.reset(seed=0)[0].shape)
    """
    assert python(code, tmp_path)[-5:] == ["RESULT", "human", "ansi", "3", "5"]
