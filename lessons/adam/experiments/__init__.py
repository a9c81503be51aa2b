"""One module for each experiment. Each declares its `EXPERIMENT`, and the `VIEW` that it opens."""
