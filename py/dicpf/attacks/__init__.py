"""Guessing the private column from what the modeler can see."""
