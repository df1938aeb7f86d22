"""Trials and their scores: all that the page, the Python API and the findings share."""
