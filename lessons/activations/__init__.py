"""Activations: their curves, and what they do inside an LSTM."""
