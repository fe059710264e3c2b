<course id="1" contextid="{{ context }}">
  <shortname>course-lm</shortname><fullname>course-lm</fullname><summary></summary>
  <format>topics</format><startdate>0</startdate>
</course>
