"""What an author's exercise becomes: a variant, its check table, exhibits and solution."""
