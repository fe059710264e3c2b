"""The course's data sets, and the reader for people's own files."""
