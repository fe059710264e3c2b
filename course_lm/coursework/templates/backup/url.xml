<externalurl>{{ each.address }}</externalurl>
<display>0</display><displayoptions>a:0:{}</displayoptions><parameters>a:0:{}</parameters>
