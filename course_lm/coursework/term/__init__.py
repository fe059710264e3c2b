"""Final grades: the term's rules, the marks from each source, and what they come to."""
