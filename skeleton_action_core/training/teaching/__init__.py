"""`teach`: new actions from a few examples, by a small head on the embedding. It needs no torch."""
