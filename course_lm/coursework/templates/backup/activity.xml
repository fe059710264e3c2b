<activity id="{{ each.id }}" moduleid="{{ each.id }}" modulename="{{ each.kind }}" contextid="{{ context + each.id }}">
  <{{ each.kind }} id="{{ each.id }}">
    <name>{{ each.name }}</name><intro>{{ each.intro }}</intro><introformat>1</introformat>
    <timemodified>{{ now }}</timemodified>
    {% include each.kind ~ ".xml" %}
  </{{ each.kind }}>
</activity>
