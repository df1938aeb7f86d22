"""The Python API: open a table, then run, audit or reproduce. Not shipped to the browser."""
