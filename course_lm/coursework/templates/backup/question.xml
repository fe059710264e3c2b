<question id="{{ question.id }}">
<parent>{{ question.parent }}</parent><name>{{ question.posed.name }}</name>
<questiontext>{{ question.text | as_text }}</questiontext><questiontextformat>1</questiontextformat>
<generalfeedback>{{ "" if question.parent else question.posed.solution | as_text }}</generalfeedback>
<generalfeedbackformat>1</generalfeedbackformat>
<defaultmark>{{ 1 if question.parent else question.gaps | length or category.points }}</defaultmark>
<penalty>0</penalty><qtype>{{ question.kind }}</qtype><length>1</length><stamp>{{ stamp() }}</stamp>
<timecreated>{{ now }}</timecreated><timemodified>{{ now }}</timemodified>
<createdby>{{ null }}</createdby><modifiedby>{{ null }}</modifiedby>
<plugin_qtype_{{ question.kind }}_question>
{% if question.answers %}<answers>{% for id, answer in question.answers.items() %}
<answer id="{{ id }}">
<answertext>{{ answer.text | as_text }}</answertext>
<answerformat>{{ 1 if question.kind == "multichoice" else 0 }}</answerformat>
<fraction>{{ answer.share | listed_share | round(7) }}</fraction>
<feedback>{{ answer.feedback | as_text }}</feedback><feedbackformat>1</feedbackformat>
</answer>{% endfor %}
</answers>{% endif %}
{% if question.kind == "numerical" %}
<numerical_options><numerical_option id="{{ question.id }}">
<showunits>3</showunits><unitsleft>0</unitsleft>
<unitgradingtype>0</unitgradingtype><unitpenalty>0</unitpenalty>
</numerical_option></numerical_options>
<numerical_records>{% for id, answer in question.answers.items() %}
<numerical_record id="{{ id }}"><answer>{{ id }}</answer><tolerance>{{ answer.tolerance }}</tolerance></numerical_record>
{% endfor %}</numerical_records>
{% elif question.kind == "multichoice" %}
<multichoice id="{{ question.id }}">
<layout>0</layout><single>1</single><shuffleanswers>0</shuffleanswers>
{% for name in ("correct", "partiallycorrect", "incorrect") %}
<{{ name }}feedback></{{ name }}feedback><{{ name }}feedbackformat>1</{{ name }}feedbackformat>
{% endfor %}
<answernumbering>abc</answernumbering><shownumcorrect>0</shownumcorrect>
<showstandardinstruction>0</showstandardinstruction>
</multichoice>
{% elif question.kind == "essay" %}
<essay id="{{ question.id }}">
<responseformat>editor</responseformat><responserequired>1</responserequired>
<responsefieldlines>15</responsefieldlines>
<attachments>0</attachments><attachmentsrequired>0</attachmentsrequired>
<graderinfo>{{ question.posed.rubric | as_text }}</graderinfo><graderinfoformat>1</graderinfoformat>
<responsetemplate></responsetemplate><responsetemplateformat>1</responsetemplateformat>
</essay>
{% else %}
<multianswer id="{{ question.id }}">
<question>{{ question.id }}</question><sequence>{{ question.gaps | join(",") }}</sequence>
</multianswer>
{% endif %}
</plugin_qtype_{{ question.kind }}_question>
</question>
