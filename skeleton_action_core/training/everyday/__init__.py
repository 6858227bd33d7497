"""How the shipped models are made: their movement, its labels, a virtual tracker, the training."""
