"""The values that the layers pass to each other, and that the store keeps."""
