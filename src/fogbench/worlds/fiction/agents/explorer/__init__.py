"""`explorer`: a search over snapshots, in the manner of Go-Explore."""
