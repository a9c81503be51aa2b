"""What outlives a rerun: loaded data, downloads, the training queue and the rooms."""
