"""The options: one model for `-a`, the TOML file, the command line and the docs."""
