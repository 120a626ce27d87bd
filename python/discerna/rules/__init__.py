"""Short rules that pick out a goal class."""
