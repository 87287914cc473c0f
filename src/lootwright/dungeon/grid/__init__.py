"""What a dungeon is made of: its cells, its rooms and their shapes, and the graph that links them."""
