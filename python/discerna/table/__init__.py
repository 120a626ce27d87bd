"""Any input, checked and encoded once, and the counts that searches ask of it."""
