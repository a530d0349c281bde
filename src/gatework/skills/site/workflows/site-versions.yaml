name: site-versions
description: List the accepted versions of a personal website.
inputs:
  to: {type: folder, setting: skills.site.to, default: site, description: "The folder of the site."}
steps:
  kept: {uses: site.list_versions, with: {to: "{{ inputs.to }}"}}
outputs:
  versions: "{{ kept }}"
  summary: {uses: site.describe_versions, with: {versions: "{{ kept }}"}}
gives:
  versions: "Each accepted version: {number, proposal, method, feedback}."
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: Versions, output: summary}
