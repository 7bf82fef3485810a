"""An autograder for Gradescope: building it, and what it runs there."""
