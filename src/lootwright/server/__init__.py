"""A store over HTTP, for games in any language."""
