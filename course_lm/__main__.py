"""``python -m course_lm`` is the same as ``course-lm``."""

from course_lm.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
