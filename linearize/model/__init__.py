"""An open model: the table of its parts, and their views for each annotation scheme."""
