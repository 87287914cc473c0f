"""Each kind of file as sheets: text, workbooks, Markdown notes, and plain JSON or YAML."""
