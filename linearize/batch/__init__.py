"""The commands that answer each sentence of a file, and how an interrupted run goes on."""
