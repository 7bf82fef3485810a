"""One folder for each world. Each offers a `SPEC`, and none imports another."""
