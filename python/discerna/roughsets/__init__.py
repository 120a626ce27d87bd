"""Boolean reasoning on what discerns rows: reducts, value groups and trees."""
