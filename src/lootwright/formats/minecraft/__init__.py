"""Minecraft Java loot tables: one file, a data pack's folder, or its zip."""
