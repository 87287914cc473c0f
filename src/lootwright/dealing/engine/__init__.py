"""The interpreter that makes one roll."""
