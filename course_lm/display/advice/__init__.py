"""One line of advice on an error, from what is in the student's kernel. A file for each kind."""
