"""The buckets lesson: how much of a batch is padding."""
