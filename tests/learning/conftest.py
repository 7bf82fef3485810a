import numpy as np
import pytest


@pytest.fixture
def linear(tmp_path):
    """Writes an ONNX file whose scores are its flat input times `weights`."""
    onnx = pytest.importorskip("onnx")
    pytest.importorskip("onnxruntime")

    def write(name, weights, input_name="x", batch=("n",), **saving):
        weights, make = np.asarray(weights, np.float32), onnx.helper
        ports = [
            [make.make_tensor_value_info(port, onnx.TensorProto.FLOAT, [*batch, size])]
            for port, size in zip((input_name, "y"), weights.shape, strict=True)
        ]
        product = make.make_node("MatMul", [input_name, "w"], ["y"])
        graph = make.make_graph(
            [product], "g", *ports, [onnx.numpy_helper.from_array(weights, "w")]
        )
        model = make.make_model(graph, opset_imports=[make.make_opsetid("", 17)], ir_version=8)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        onnx.save(model, tmp_path / name, **saving)
        return tmp_path / name

    return write
