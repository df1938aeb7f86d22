"""Results to charts, tables and sentences, for the build and the worker alike."""
