"""What comes before any digging: the request and its style, what fits, and where rooms and hallways could go."""
