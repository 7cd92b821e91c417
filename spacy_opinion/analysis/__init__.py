"""From a table of reviews to opinions."""
