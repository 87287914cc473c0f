"""The tools to balance a deck: simulate, check, diff, tune and audit."""

from lootwright.balance.simulation import Measured, Simulation, simulate

__all__ = ["Measured", "Simulation", "simulate"]
