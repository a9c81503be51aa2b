"""The batch, and the layers that read it, as code for each framework."""
