<question_categories>{% for category in [top] + categories %}
<question_category id="{{ category.id }}">
  <name>{{ category.name }}</name>
  <contextid>{{ context }}</contextid><contextlevel>50</contextlevel><contextinstanceid>1</contextinstanceid>
  <info></info><infoformat>0</infoformat><stamp>{{ stamp() }}</stamp>
  <parent>{{ 0 if loop.first else top.id }}</parent>
  <sortorder>{{ 0 if loop.first else 999 }}</sortorder><idnumber>{{ null }}</idnumber>
  <question_bank_entries>{% for question in category.questions %}
    <question_bank_entry id="{{ question.id }}">
      <questioncategoryid>{{ category.id }}</questioncategoryid>
      <idnumber>{{ null }}</idnumber><ownerid>{{ null }}</ownerid>
      <question_version><question_versions id="{{ question.id }}">
        <version>1</version><status>ready</status>
        <questions>{% include "question.xml" %}</questions>
      </question_versions></question_version>
    </question_bank_entry>{% endfor %}
  </question_bank_entries>
</question_category>{% endfor %}
</question_categories>
