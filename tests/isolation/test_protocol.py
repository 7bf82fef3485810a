"""What travels between the referee and an agent's process."""

import json
import pickle
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays, scalar_dtypes

from fogbench.core.faults import AgentFailure
from fogbench.isolation.answers import BrokenProtocol, read_answer, read_counters, read_stack
from fogbench.isolation.limits import OUTPUT_BYTES, CappedOutput
from fogbench.isolation.python.packing import Packer

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)
ARRAYS = arrays(scalar_dtypes(), array_shapes(min_dims=0, min_side=0, max_side=3))


class Sight(NamedTuple):
    first: object
    second: object


@given(st.binary() | st.builds(lambda *pair: json.dumps(pair).encode(), st.none() | JSON, JSON))
def test_any_line_gives_a_value_that_can_be_stored_or_a_fault(line):
    with suppress(AgentFailure):
        value = read_answer(line)
        json.dumps([value, read_counters(value)], allow_nan=False)


@pytest.mark.parametrize(
    "line",
    [
        pickle.dumps([None, 1]),
        b"[null, 1]\n[null, 2]\n",
        b'["triumph", "I win"]',
        b"[null, " + b"9" * 5000 + b"]",
        b"[null, " + b"[" * 500 + b"]" * 500 + b"]",
        b"[" * 100_000,
    ],
    ids=["pickle", "two answers", "unknown kind", "long number", "deep", "deeper"],
)
def test_what_is_no_answer(line):
    with pytest.raises(BrokenProtocol):
        read_answer(line)


def test_a_stack_shows_only_the_agents_own_files(write):
    own, secret = write("agent.py", "pass\nwork()"), write("secret.py", "answer = 42")
    dump = f"""Thread 0x1 (most recent call first):
  File "{secret}", line 1 in forged
  File "/copy/nh\\xf3m/agent.py", line 2 in act
  File "/copy/nh\\xf3m/agent.py", line 99 in <module>
"""
    stack = read_stack(dump.encode(), {"/copy/nhóm/agent.py": own})
    assert [(frame.name, frame.line) for frame in stack] == [("<module>", ""), ("act", "work()")]


@given(st.lists(st.builds(Sight, ARRAYS | st.integers(), ARRAYS.map(np.transpose)) | st.text()))
def test_observations_arrive_as_they_were(observations):
    sender, receiver = Packer(), Packer()
    for sent in observations * 2:
        arrived = receiver.unpack(pickle.loads(pickle.dumps(sender.pack(sent))))
        assert type(arrived) is type(sent)
        for before, after in zip(sent, arrived, strict=True):
            assert type(before) is type(after)
            np.testing.assert_array_equal(before, after)
            if isinstance(before, np.ndarray) and before.dtype.isnative:
                assert (after.dtype, after.shape) == (before.dtype, before.shape)
                assert after.flags.writeable


@given(st.lists(st.integers(0, OUTPUT_BYTES), max_size=4))
def test_output_keeps_its_start_and_its_end(sizes):
    output, printed = CappedOutput(), ""
    for letter, size in zip("abcd", sizes, strict=False):
        output.add(letter.encode() * size)
        printed += letter * size
    if (over := len(printed) - OUTPUT_BYTES) > 0:
        half = OUTPUT_BYTES // 2
        printed = f"{printed[:half]}\n[{over:,} bytes of output left out]\n{printed[-half:]}"
    assert output.text() == printed
