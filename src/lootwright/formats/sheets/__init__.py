"""Tables kept in rows and columns: CSV, TSV, XLSX, ODS, or the rows of a query.

A file becomes a `grid`, which is cut into `blocks`. Each block's `columns` get roles, and its rows `shares`.
"""
