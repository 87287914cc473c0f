"""Follows every way that a roll can go, and builds its circuit."""
