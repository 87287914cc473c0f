"""Minecraft Java loot tables: one file, a data pack's folder, or its zip."""

from lootwright.formats.minecraft.reader import read_minecraft

__all__ = ["read_minecraft"]
