"""Entities across a book or a folder: a second pass, over small profiles of what each document holds.

result ─► profiles ─► register ─► sieves ─► rows ─► writers
"""
