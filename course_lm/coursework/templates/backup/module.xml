<module id="{{ each.id }}" version="{{ version }}">
  <modulename>{{ each.kind }}</modulename>
  <sectionid>{{ section.id }}</sectionid><sectionnumber>{{ section.number }}</sectionnumber>
  <idnumber></idnumber><added>{{ now }}</added><visible>1</visible>
  <groupmode>0</groupmode><groupingid>0</groupingid>
  <completion>0</completion><completionexpected>0</completionexpected>
  <availability>{{ null }}</availability><showdescription>0</showdescription>
</module>
