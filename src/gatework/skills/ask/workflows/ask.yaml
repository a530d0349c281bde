name: ask
description: Answer a question from your notes and their sources, and check each sentence.
title: "{{ inputs.question }}"
inputs:
  question: {type: text, ask: "What do you want to know?"}
  within: {type: paths, default: [], description: Files and folders to search in place of the library.}
  earlier: {type: json, default: [], description: The questions and answers that this one follows.}
  save: {type: boolean, default: false, description: Propose the answer as a note.}
  to: {type: folder, required: false, description: Where that note goes; by default the vault.}
steps:
  library:
    uses: ask.update
    with: {within: "{{ inputs.within }}", question: "{{ inputs.question }}"}
  search:
    uses: ask.search
    needs: [library]
    with:
      question: "{{ inputs.question }}"
      within: "{{ inputs.within }}"
      earlier: "{{ inputs.earlier }}"
  write:
    uses: ask.write
    owner: librarian
    with:
      question: "{{ inputs.question }}"
      within: "{{ inputs.within }}"
      earlier: "{{ inputs.earlier }}"
      found: "{{ search }}"
      languages: "{{ library.languages }}"
  check:
    uses: ask.check
    owner: verifier
    with:
      question: "{{ inputs.question }}"
      within: "{{ inputs.within }}"
      found: "{{ search }}"
      written: "{{ write }}"
  sources:
    uses: ask.gather
    when: "{{ inputs.save }}"
    with:
      within: "{{ inputs.within }}"
      found: "{{ search }}"
      written: "{{ write }}"
      answer: "{{ check }}"
  save:
    uses: ask.propose
    proposes: [file]
    with:
      question: "{{ inputs.question }}"
      earlier: "{{ inputs.earlier }}"
      answer: "{{ check }}"
      sources: "{{ sources }}"
      folder: "{{ inputs.to or library.vault }}"
outputs:
  found: "{{ check.found or false }}"
  points: "{{ check.points or [] }}"
  refused: "{{ check.refused or [] }}"
  unread:
    uses: ask.list_unread
    with: {library: "{{ library }}", language: "{{ run.language }}"}
  by_meaning: "{{ library.by_meaning or 0 }}"
  summary:
    uses: ask.summarise
    with:
      answer: "{{ check }}"
      library: "{{ library }}"
      model: "{{ run.model }}"
      saved: "{{ save }}"
