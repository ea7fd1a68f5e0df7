"""The subcommands of `sitemapcrawl`, one a module."""
