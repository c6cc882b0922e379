"""The parts of prove.py."""
