"""Opinions filed under categories, and those on other products flagged."""

from .assignment import Categories, check_file, find_categories
from .file import OTHER, OVERALL

__all__ = ["OTHER", "OVERALL", "Categories", "check_file", "find_categories"]
