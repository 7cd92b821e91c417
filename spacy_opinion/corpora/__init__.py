"""Labelled text in each format, read to the same gold Docs."""
