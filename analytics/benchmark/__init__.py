"""Fair, repeatable comparisons of recommendation methods."""
