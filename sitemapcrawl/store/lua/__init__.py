"""The Redis engine's scripts. Each is run after common.lua and queue.lua."""
