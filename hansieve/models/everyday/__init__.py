"""The network of the everyday convention, which also finds dropped subjects, speakers and whole names."""
