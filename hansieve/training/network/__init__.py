"""Defines, fits and exports the character network."""
