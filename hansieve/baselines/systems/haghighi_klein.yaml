# Haghighi & Klein 2007: a generative model that sees no chains.
format: 1
decoder: haghighi_klein
documents: 300
