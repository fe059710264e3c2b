"""From the key and the facts to each student's grade. Nothing here opens a file."""
