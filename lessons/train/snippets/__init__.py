"""The run as code, in each framework."""
