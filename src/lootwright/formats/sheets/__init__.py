"""Tables kept in rows and columns.

Each kind of `files` becomes a `grid`. `guessing` gives a `description` of it, and `reading` follows that strictly.
"""
