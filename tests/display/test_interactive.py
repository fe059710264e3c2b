"""No frame of an interactive figure is cut."""

import pytest

import course_lm as clm
from course_lm.teaching import Explorer, Sketch, Slider
from course_lm.teaching.exercises.explorers import EXPLORERS


def test_one_frame_outside_its_limits_is_reported():
    def frame(height):
        sketch = Sketch("x", (0, 1), "y", (0, 10))
        sketch.points([0.5], [height], "data")
        return sketch, ""

    with pytest.warns(clm.CourseWarning, match=r"1 frames .* first at \(12,\)"):
        Explorer(frame, Slider("Height", [2, 9, 12], start=2))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPLORERS)
def test_every_frame_is_inside_its_limits_and_the_frames_differ(name):
    frames = clm.explore(name).frames
    assert len(set(frames)) > len(frames) / 2
