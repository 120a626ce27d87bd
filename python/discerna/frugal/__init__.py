"""Fast-and-frugal trees: one condition and one exit at each level."""
