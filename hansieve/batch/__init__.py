"""Streams many documents through a resolver: here, on several cores, or on a cluster."""
