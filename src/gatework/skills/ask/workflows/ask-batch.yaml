name: ask-batch
description: Answer rows that each hold a question, once the whole library is indexed.
inputs:
  rows: {type: json, ask: "Which rows of id and question?"}
  within: {type: paths, default: [], description: Files and folders to search in place of the library.}
  concurrency: {type: integer, setting: concurrency, default: 8, description: Questions at a time.}
steps:
  library:
    uses: ask.update_for_rows
    with: {within: "{{ inputs.within }}", rows: "{{ inputs.rows }}"}
  asking:
    each: "{{ inputs.rows }}"
    needs: [library]
    limit: "{{ inputs.concurrency }}"
    steps:
      search:
        uses: ask.search
        with: {question: "{{ item.question }}", within: "{{ inputs.within }}", earlier: []}
      write:
        uses: ask.write
        owner: librarian
        with:
          question: "{{ item.question }}"
          within: "{{ inputs.within }}"
          earlier: []
          found: "{{ search }}"
          languages: "{{ library.languages }}"
      check:
        uses: ask.check
        owner: verifier
        with:
          question: "{{ item.question }}"
          within: "{{ inputs.within }}"
          found: "{{ search }}"
          written: "{{ write }}"
outputs:
  answers:
    uses: ask.list_answers
    with:
      rows: "{{ inputs.rows }}"
      asking: "{{ asking }}"
      library: "{{ library }}"
      language: "{{ run.language }}"
  summary:
    uses: ask.summarise_batch
    with:
      rows: "{{ inputs.rows }}"
      asking: "{{ asking }}"
      library: "{{ library }}"
      model: "{{ run.model }}"
gives:
  answers: "For each row: {id, found, points, refused, unread}."
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: Answers, output: answers}
