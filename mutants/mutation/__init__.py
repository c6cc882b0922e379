"""What mutants/mutate.py is made of."""
