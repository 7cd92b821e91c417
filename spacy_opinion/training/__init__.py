"""Ways to get more out of labelled text, and to compare models."""
