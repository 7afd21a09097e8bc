"""Plain text and Markdown as people save them, for the commands that edit prose and leave all else as it is."""
