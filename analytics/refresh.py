"""Work out ahead of time what pages would otherwise compute at someone's first click."""
