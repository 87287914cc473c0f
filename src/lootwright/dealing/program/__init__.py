"""What a deck compiles to. It is made once, never saved, and shared by all the dealers of that deck."""
