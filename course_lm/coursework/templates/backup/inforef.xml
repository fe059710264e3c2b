<inforef>
  {% if each.kind != "url" %}
  <grade_itemref><grade_item><id>{{ each.id }}</id></grade_item></grade_itemref>
  {% endif %}
  {% if each.categories %}<question_categoryref>
    {% for category in [top] + each.categories %}
    <question_category><id>{{ category.id }}</id></question_category>
    {% endfor %}
  </question_categoryref>{% endif %}
</inforef>
