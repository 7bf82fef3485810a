"""`agent.toml`, the build, and the tools that they name."""

import os
import shutil

import pytest

import fogbench
from fogbench import InputError
from fogbench.core.faults import AgentFailure
from fogbench.programs.manifest import read_manifest
from tests.support.programs import need_program
from tests.support.stored_runs import stored_count


def fault_of(folder):
    (fault,) = fogbench.play("wumpus", folder, options={"max_steps": 1}).episode.faults
    assert fault.kind == "load"
    return fault.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_as_editors_save_it(tmp_path, encoding):
    file = tmp_path / "agent.toml"
    file.write_bytes('# Café\r\nrun = ["./a", "b c"]\r\nbuild = [["x"], ["y"]]'.encode(encoding))
    recipe = read_manifest(file)
    assert (recipe.run, recipe.build) == (["./a", "b c"], [["x"], ["y"]])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "what to run"),
        ("run = ./agent", "not TOML"),
        ("run = " + "[" * 5000, "not TOML"),
        ('run = "./agent"', "list of single words"),
        ('run = ["java Main"]', "list of single words"),
        ('run = ["a\\u0000"]', "list of single words"),
        ("run = []", "list of single words"),
        ('run = ["a"]\nbuild = [1]', "build must be a list"),
        ('run = ["a"]\nbiuld = ["b"]', "Did you mean 'build'"),
        ("#" * 60_000, "too large"),
    ],
    ids=range(10),
)
def test_a_bad_manifest(write, text, words):
    with pytest.raises(AgentFailure, match=f"^agent.toml: .*{words}"):
        read_manifest(write("agent.toml", text))


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("./agent", "There is no ./agent"),
        ("main.py", "must say ./main.py"),
        ("/Users/me/agent", "on this machine"),
    ],
)
def test_a_missing_file_is_the_submissions_fault(program, run, words):
    folder = program()
    (folder / "agent.toml").write_text(f'run = ["{run}"]')
    assert words in fault_of(folder)


def test_a_build_that_never_ends(program, monkeypatch):
    monkeypatch.setattr("fogbench.programs.build.BUILD_SECONDS", 0.1)
    assert "build did not finish" in fault_of(program(build='["sleep", "60"]'))


@pytest.mark.parametrize("replaced", ["$PWD", "$HOME/submissions"])
def test_a_build_cannot_make_the_referee_copy_other_files(program, write, replaced):
    other = write("other/1/secret.txt", "secret").parent
    target = other if replaced == "$PWD" else other.parent
    script = f"p={replaced}; cd /; rm -r $p; ln -s {target} $p"
    assert "replaced its own folder" in fault_of(program(build=f'["sh", "-c", "{script}"]'))


@pytest.mark.parametrize("build", ['["no-such-compiler"]', '["sh", "-c", "clang a.c"]'])
def test_a_compiler_that_the_machine_lacks_stops_the_run(program, cli, tmp_path, build):
    if "clang" in build and shutil.which("clang"):
        pytest.skip("this machine has clang")
    result = cli("eval", "wumpus", program(build=build), "-n", 2, "--out", "run.fog", status=2)
    assert "on the PATH" in result.stderr
    assert stored_count(tmp_path / "run.fog") == 0


@pytest.mark.slow
def test_a_tool_outside_the_systems_folders(program, write, tmp_path, monkeypatch):
    """Only known tools, and folders that the instructor names, are shown to a submission."""
    for name in ("make", "mine"):
        write(f"{name}/lib/words", name)
        write(f"{name}/bin/{name}", f"#!/bin/sh\ncat {tmp_path}/{name}/lib/words; exit 1").chmod(
            0o755
        )
        monkeypatch.setenv("PATH", f"{tmp_path / name / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(InputError, match="does not run for an isolated agent: make"):
        fault_of(program(build='["make"]'))
    with pytest.raises(InputError, match="FOGBENCH_TOOL_FOLDERS"):
        fault_of(program(build='["mine"]'))
    monkeypatch.setenv("FOGBENCH_TOOL_FOLDERS", str(tmp_path / "mine"))
    assert fault_of(program(build='["mine"]')).endswith("status 1): mine")


@pytest.mark.parametrize(
    ("file", "source", "build", "words"),
    [
        ("a.cpp", "int main() { x; }", '["g++", "*.cpp"]', "a.cpp:1:14: error:"),
        ("A.java", "class A { int x = y; }", '["javac", "*.java"]', "A.java:1: error: cannot find"),
    ],
)
@pytest.mark.slow
def test_a_compile_error_comes_first_in_its_fault(program, file, source, build, words):
    need_program("javac", "default-jdk-headless")
    folder = program(build=build)
    (folder / file).write_text(source)
    assert words in fault_of(folder).splitlines()[0]


def test_make_builds_a_program(program):
    need_program("make", "make")
    folder = program(start="open('made')", build='["make", "-j2"]')
    (folder / "Makefile").write_text("made: main.py\n\tcp main.py half\n\tcat half > made\n")
    assert fogbench.play("wumpus", folder, options={"max_steps": 1}).episode.faults == ()
