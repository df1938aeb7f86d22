"""Renders the static site."""
