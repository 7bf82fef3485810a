"""What learners observe, and trained networks as agents.

`fogbench export` copies `history`, `runner` and `onnx_network` into a submission, so they import
nothing of Fogbench but one another.
"""
