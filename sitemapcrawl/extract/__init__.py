"""Bytes to facts. Nothing here makes a request."""
