"""The classifier-based resolvers, as parts: instances × features × learner × decoder."""
