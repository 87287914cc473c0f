"""The designer: a deck open for editing in a browser.

These modules hold the work and need no browser. `page` shows it, and `server` serves that.
"""
