"""Where tables, and what is learned from them once, come from. Not shipped to the browser."""
