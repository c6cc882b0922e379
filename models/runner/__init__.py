"""What models/check.py is made of."""
