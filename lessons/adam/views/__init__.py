"""One module for each tab. Each declares its `VIEW`."""
