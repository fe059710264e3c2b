"""A file for each outside format: what Moodle and Canvas export, and what they take back."""
