name: verify-batch
description: Check rows that each hold a claim and the text of its source.
inputs:
  rows: {type: json, ask: "Which rows of id, source and claim?"}
  concurrency: {type: integer, setting: concurrency, default: 8, description: Bundles at a time.}
steps:
  bundles:
    uses: verify.bundle
    with: {rows: "{{ inputs.rows }}"}
  checking:
    each: "{{ bundles }}"
    limit: "{{ inputs.concurrency }}"
    steps:
      check:
        uses: verify.check_bundle
        with: {groups: "{{ item }}"}
outputs:
  verdicts: {uses: verify.list_rows, with: {checking: "{{ checking }}"}}
  # A row is checked as it was given.
  readings: "{{ [] }}"
  summary: {uses: verify.summarise_rows, with: {checking: "{{ checking }}", run: "{{ run }}"}}
gives:
  verdicts: "For each row: {claim, verdict, quote, source, reason}, with its id."
  readings: "Always empty."
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: Verdicts, output: verdicts}
