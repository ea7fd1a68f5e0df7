"""The crash-safe state of a site: one interface, two engines."""
