<moodle_backup><information>
  <name>course-lm.mbz</name>
  <moodle_version>{{ version }}</moodle_version><moodle_release>4.5</moodle_release>
  <backup_version>{{ version }}</backup_version><backup_release>4.5</backup_release>
  <backup_date>{{ now }}</backup_date>
  <mnet_remoteusers>0</mnet_remoteusers><include_files>1</include_files>
  <original_wwwroot>https://course-lm.invalid</original_wwwroot>
  <original_site_identifier_hash>0</original_site_identifier_hash>
  <original_course_id>1</original_course_id><original_course_format>topics</original_course_format>
  <original_course_fullname>course-lm</original_course_fullname>
  <original_course_shortname>course-lm</original_course_shortname>
  {# With any other start, Moodle would move every date to suit the course's own. #}
  <original_course_startdate>0</original_course_startdate>
  <original_course_contextid>{{ context }}</original_course_contextid>
  <original_system_contextid>1</original_system_contextid>
  <details><detail backup_id="0">
    <type>course</type><format>moodle2</format><interactive>1</interactive><mode>10</mode>
    <execution>1</execution><executiontime>0</executiontime>
  </detail></details>
  <contents>
    <activities>{% for section in sections %}{% for each in section.activities %}
      <activity>
        <moduleid>{{ each.id }}</moduleid><sectionid>{{ section.id }}</sectionid>
        <modulename>{{ each.kind }}</modulename><title>{{ each.name }}</title>
        <directory>activities/{{ each.folder }}</directory>
      </activity>{% endfor %}{% endfor %}
    </activities>
    <sections>{% for section in sections %}
      <section>
        <sectionid>{{ section.id }}</sectionid><title>{{ section.name or section.number }}</title>
        <directory>sections/section_{{ section.id }}</directory>
      </section>{% endfor %}
    </sections>
    <course><courseid>1</courseid><title>course-lm</title><directory>course</directory></course>
  </contents>
  <settings>
    {% for name, value in dict(filename="course-lm.mbz", users=0, activities=1, files=1, questionbank=1).items() %}
    <setting><level>root</level><name>{{ name }}</name><value>{{ value }}</value></setting>
    {% endfor %}
    {% for section in sections %}{% for name, value in dict(included=1, userinfo=0).items() %}
    <setting>
      <level>section</level><section>section_{{ section.id }}</section>
      <name>section_{{ section.id }}_{{ name }}</name><value>{{ value }}</value>
    </setting>
    {% for each in section.activities %}
    <setting>
      <level>activity</level><activity>{{ each.folder }}</activity>
      <name>{{ each.folder }}_{{ name }}</name><value>{{ value }}</value>
    </setting>
    {% endfor %}{% endfor %}{% endfor %}
  </settings>
</information></moodle_backup>
