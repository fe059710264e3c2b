"""Make a course from a release of the book, and bring later releases into it."""
