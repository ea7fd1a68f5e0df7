"""A finished run as SQL tables, where questions that span pages are settled."""
