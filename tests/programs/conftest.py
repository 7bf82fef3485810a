import textwrap
from itertools import count

import pytest

PROGRAM = """
import json, os, sys, time
episodes = 0
{top}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        episodes += 1
{start}
    elif message["type"] == "act":
{act}
    else:
{end}
"""
ANSWER = 'print(message["actions"][0], flush=True)'


@pytest.fixture
def program(write):
    """Writes a program that runs this code for each message. Python starts quickest."""
    numbers = count(1)

    def write_program(act=ANSWER, start="pass", end="pass", top="", build=""):
        parts = {"act": act, "start": start, "end": end}
        parts = {name: textwrap.indent(textwrap.dedent(c), " " * 8) for name, c in parts.items()}
        folder = f"class/{next(numbers)}"
        write(f"{folder}/main.py", PROGRAM.format(top=top, **parts))
        manifest = f'run = ["python3", "-S", "main.py"]\n{build and f"build = {build}"}'
        return write(f"{folder}/agent.toml", manifest).parent

    return write_program
