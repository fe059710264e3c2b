<alwaysshowdescription>1</alwaysshowdescription><submissiondrafts>0</submissiondrafts>
<allowsubmissionsfromdate>{{ each.opens }}</allowsubmissionsfromdate>
<duedate>{{ each.closes }}</duedate><cutoffdate>0</cutoffdate><gradingduedate>0</gradingduedate>
<grade>{{ each.points }}</grade>
<teamsubmission>0</teamsubmission><teamsubmissiongroupingid>0</teamsubmissiongroupingid>
<attemptreopenmethod>manual</attemptreopenmethod><maxattempts>1</maxattempts>
<plugin_configs>
  {% for subtype, plugin, name, value in [
    ("submission", "file", "enabled", 1),
    ("submission", "file", "maxfilesubmissions", 10),
    ("submission", "file", "maxsubmissionsizebytes", 0),
    ("submission", "file", "filetypeslist", ""),
    ("feedback", "comments", "enabled", 1),
    ("feedback", "file", "enabled", 1),
    ("feedback", "offline", "enabled", 1),
  ] %}
  <plugin_config id="{{ loop.index }}">
    <plugin>{{ plugin }}</plugin><subtype>assign{{ subtype }}</subtype>
    <name>{{ name }}</name><value>{{ value }}</value>
  </plugin_config>
  {% endfor %}
</plugin_configs>
