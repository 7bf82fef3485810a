"""A network in an ONNX file."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fogbench.learning.history import Array
from fogbench.learning.runner import Port

_TYPES = {"float": "float32", "double": "float64"}


class OnnxNetwork:
    """The observation goes into the inputs that are named in `parts`, or else into the first.

    The first output is an action, or a score for each. Any other inputs are memory: they take
    back the last outputs of the step before, in order.
    """

    def __init__(self, model: str | bytes, parts: Collection[str]) -> None:
        import onnxruntime

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.log_severity_level = 4  # Its errors are raised too.
        # A pickled copy may outlive the file.
        is_one_file = isinstance(model, str) and not Path(f"{model}.data").exists()
        self._arguments = Path(str(model)).read_bytes() if is_one_file else model, parts
        self._session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
        declared = self._session.get_inputs()
        self._takes_batches = all(
            each.shape and not isinstance(each.shape[0], int) for each in declared
        )
        ports = [self._port(each) for each in declared]
        self.inputs: Sequence[Port] = [port for port in ports if port.name in parts]
        if ports[0] not in self.inputs:
            self.inputs = [ports[0], *self.inputs]
        self.memory: Sequence[Port] = [port for port in ports if port not in self.inputs]
        first, *others = (output.name for output in self._session.get_outputs())
        if len(others) < len(self.memory):
            names = ", ".join(port.name for port in self.memory)
            raise ValueError(f"neither the observation nor an output fills its inputs {names}")
        self._outputs = [first, *others[len(others) - len(self.memory) :]]

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, self._arguments

    def run(self, rows: Sequence[Array]) -> list[Array]:
        if self._takes_batches:
            return self._run(rows)
        answers = [self._run([part[row, ...] for part in rows]) for row in range(len(rows[0]))]
        return [np.stack(column) for column in zip(*answers, strict=True)]

    def _run(self, arrays: Sequence[Array]) -> list[Array]:
        names = (port.name for port in (*self.inputs, *self.memory))
        return list(self._session.run(self._outputs, dict(zip(names, arrays, strict=True))))

    def _port(self, declared: Any) -> Port:
        shape = [side if isinstance(side, int) else 1 for side in declared.shape]
        kind = declared.type.removeprefix("tensor(").removesuffix(")")
        return Port(declared.name, tuple(shape[self._takes_batches :]), _TYPES.get(kind, kind))
