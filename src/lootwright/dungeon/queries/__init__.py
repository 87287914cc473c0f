"""What a game asks of a map that is dug: sight, paths, rooms to load, and the proof that it can be won."""
