"""`fogbench view`: the report's pages served from run files, and play by hand in a browser."""
