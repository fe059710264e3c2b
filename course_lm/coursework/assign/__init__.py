"""From an assignment and a roster to a notebook for each student, and a key."""
