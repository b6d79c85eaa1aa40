"""Finds candidate mentions and describes them."""

from hansieve.mention import attributes

__all__ = ["attributes"]
