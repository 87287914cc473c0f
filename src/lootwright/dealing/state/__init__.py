"""What a dealer remembers, and its saves."""
