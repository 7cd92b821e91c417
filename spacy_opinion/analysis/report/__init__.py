"""From opinions to figures: the table of categories, and the page."""
