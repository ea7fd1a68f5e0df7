"""Where URLs come from, other than links."""
