"""Roll after roll, as a Markov chain: waits and long-run rates."""
