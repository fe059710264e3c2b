<files>{% for question, name, content in files %}
  <file id="{{ loop.index }}">
    <contenthash>{{ content | sha1 }}</contenthash><contextid>{{ context }}</contextid>
    <component>question</component><filearea>questiontext</filearea><itemid>{{ question.id }}</itemid>
    <filepath>/</filepath><filename>{{ name }}</filename><filesize>{{ content | length }}</filesize>
    <mimetype>{{ "image/png" if name.endswith(".png") else "text/csv" }}</mimetype>
    <status>0</status><sortorder>0</sortorder>
    <timecreated>{{ now }}</timecreated><timemodified>{{ now }}</timemodified>
    {% for tag in ("userid", "source", "author", "license", "repositorytype", "repositoryid", "reference") %}
    <{{ tag }}>{{ null }}</{{ tag }}>
    {% endfor %}
  </file>{% endfor %}
</files>
