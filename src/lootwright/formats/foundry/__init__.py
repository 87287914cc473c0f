"""Foundry VTT's roll tables."""
