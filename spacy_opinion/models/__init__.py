"""Taggers and the linker, over flat arrays of words."""
