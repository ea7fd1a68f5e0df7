"""One worker's part in a run."""
