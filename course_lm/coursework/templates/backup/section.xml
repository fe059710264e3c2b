<section id="{{ section.id }}">
  <number>{{ section.number }}</number><name>{{ section.name or null }}</name>
  <summary></summary><summaryformat>1</summaryformat>
  <sequence>{{ section.activities | join(",", "id") }}</sequence><visible>1</visible>
</section>
