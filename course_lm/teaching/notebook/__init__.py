"""What runs in a student's kernel, and the cells that call it."""
