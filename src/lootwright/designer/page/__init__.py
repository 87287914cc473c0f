"""The page: one module for each part of it. They show the workspace and pass edits to it."""
