name: site-stops
description: Take a site through its three stops, from wherever it stands.
internal: true
inputs:
  work: {type: json}
  to: {type: folder}
  branch: {type: text, default: ""}
  repository: {type: path, required: false}
steps:
  # Each step acts only at its own stage. Going back, or feedback, starts another round.
  stops:
    repeat: {until: "{{ result.stage in ['accepted', 'dropped'] }}", max: 50}
    steps:
      facts: {uses: site.settle_facts, with: {work: "{{ previous.result | default(inputs.work) }}"}}
      design: {uses: site.settle_design, with: {work: "{{ facts }}"}}
      build: {uses: site.build, with: {work: "{{ design }}"}}
      result:
        uses: site.offer
        proposes: [folder]
        with: {work: "{{ build }}", to: "{{ inputs.to }}", feedback: "{{ feedback }}"}
        on_reject: {back_to: result, max: 1}
  publish:
    uses: site.publish
    proposes: [git]
    when: "{{ inputs.branch }}"
    with: {work: "{{ stops.result }}", branch: "{{ inputs.branch }}", repository: "{{ inputs.repository }}"}
