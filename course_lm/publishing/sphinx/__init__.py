"""What `course_lm.publishing.theme` adds to Sphinx."""
