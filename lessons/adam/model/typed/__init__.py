"""A loss that a visitor types: text → tokens → tree → gradient. No typed text is ever run as code."""
