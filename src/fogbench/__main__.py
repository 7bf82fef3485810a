"""`python -m fogbench`."""

from fogbench.cli.main import main

main()
