class OpinionError(ValueError):
    """Input, settings or weights that the user can put right. The message names the cause."""
