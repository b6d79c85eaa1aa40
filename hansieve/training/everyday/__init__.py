"""Trains the everyday network, from one corpus or several."""
