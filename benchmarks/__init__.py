"""Speed and memory. `make bench` runs the jobs; docs/speed.md has the figures."""
