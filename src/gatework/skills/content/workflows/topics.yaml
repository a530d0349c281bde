name: topics
description: List the topics of your posts, and what became of each.
steps:
  listed: {uses: content.list_topics}
outputs:
  topics: "{{ listed.topics }}"
  summary: "{{ listed.summary }}"
gives:
  topics: "Each topic, with what became of its posts."
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: Topics, output: summary}
