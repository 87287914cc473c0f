"""What can drop as a probabilistic circuit, and the figures that are read from one."""
