name: ask
description: Answer a question from your notes and their sources, and check each sentence.
title: "{{ inputs.question }}"
triggers:
  question: question
  keywords:
    - >-
      my notes|my library|my vault|my sources|my obsidian|knowledge base|i saved|i read|i noted
      |i wrote down|i clipped|我的笔记|笔记里|笔记中|资料库|知识库里|笔记库里|我存过|我读过|我看过
      |我记过|我记的|收藏里
      + ask|say|mention|according|look up|search|find|anything|know|tell me|remind me|问|查|搜|找
      |提到|怎么说|说过|说了|有没有|关于|根据
  lands: false
  values:
    save:
      "true": '\b(save|keep) (it|that|the answer)( as a note)?\b|(把(答案|回答|结果))?(保存|存)(下来|起来|[成为]笔记|答案|回答)'
  examples:
    - what do my notes say about sleep and memory
    - ask my library why the project was cancelled
    - look up in my vault when the lease ends
    - 我的笔记里关于利率是怎么说的
    - 问一下资料库，这种药的剂量是多少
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
  cautions: "{{ check.cautions or [] }}"
  by_meaning: "{{ library.by_meaning or 0 }}"
  summary:
    uses: ask.summarise
    with:
      answer: "{{ check }}"
      library: "{{ library }}"
      model: "{{ run.model }}"
      saved: "{{ save }}"
gives:
  found: "Whether there is an answer."
  points: "The answer's sentences, each {claim, verdict, quote, source, reason}."
  refused: "The sentences that did not pass."
  unread: "Each source that was not read: {source, reason}."
  cautions: "What limits the answer, each {en, zh}."
  by_meaning: "The share of the library that was searched by meaning, 0 to 1."
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: Answer, output: points, when: found}
  - {title: "No answer found: the closest passages", output: points, unless: found}
  - {title: Summary, output: summary}
  - {title: Left out, output: refused}
  - {output: cautions}
