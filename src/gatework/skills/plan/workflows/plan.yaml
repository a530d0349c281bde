name: plan
description: Write a new workflow for a goal, and save it on approval.
title: plan
needs_model: true
triggers:
  keywords:
    - automate|工作流|自动化|新建流程|设计流程|规划流程
    - >-
      plan|write|create|make|build|design|set up|need|want|new|reusable|turn|规划|设计|新建|创建
      |生成|写|做|搭
      + workflow|automation|工作流|自动化
    - >-
      plan|write|create|make|build|design|set up|need|want|规划|设计|新建|创建|写|做|搭
      + workflow|工作流
      + that|to|for|which|个|条|套
  patterns:
    - '\bworkflow\b[:,]?\s+(?P<goal>.+)'
    - '\bautomate\b:?\s+(?P<goal>.+)'
    - '(工作流|流程)[：:，,]\s*(?P<goal>.+)'
    - '(规划|设计|新建|创建|生成|写|做|建|搭)一?[个条套](?P<goal>.{2,})的(工作流|流程)'
  examples:
    - plan a workflow that lists the items that are low in stock
    - automate my weekly status report
    - turn this routine into a workflow that I can run again
    - 设计一个每周汇总工单的工作流
    - 把这件重复的事做成自动化流程
inputs:
  goal: {type: text, ask: "What should the workflow do?"}
steps:
  begin:
    uses: plan.begin
    with: {goal: "{{ inputs.goal }}"}
  installed:
    uses: catalogue.list
    needs: [begin]
  draft:
    repeat: {until: "{{ not (write.workflow and checked.problems) }}", max: 4, at_max: continue}
    steps:
      write:
        uses: plan.write
        owner: planner
        with:
          goal: "{{ inputs.goal }}"
          installed: "{{ installed }}"
          feedback: "{{ feedback }}"
          attempt: "{{ round }}"
          earlier: "{{ previous.write | default(none) }}"
          problems: "{{ previous.checked.problems | default([]) }}"
      checked:
        uses: catalogue.check
        with:
          workflow: "{{ write.workflow }}"
          cards: "{{ write.cards }}"
          language: "{{ begin.language }}"
  settled:
    uses: plan.settle
    with:
      plan: "{{ draft.write }}"
      problems: "{{ draft.checked.problems }}"
      rounds: "{{ draft.rounds }}"
      feedback: "{{ feedback }}"
      language: "{{ begin.language }}"
  save:
    uses: catalogue.save
    with:
      workflow: "{{ settled.workflow }}"
      cards: "{{ settled.cards }}"
      remarks: "{{ settled.remarks }}"
      language: "{{ begin.language }}"
    on_reject: {back_to: draft, max: 5}
outputs:
  name: "{{ draft.checked.name | default('') }}"
  problems: "{{ draft.checked.problems | default([]) }}"
  summary:
    uses: plan.summarise
    with: {checked: "{{ draft.checked | default(none) }}", saved: "{{ save | default(none) }}"}
gives:
  name: "The new workflow's name."
  problems: "What is still wrong with it."
  summary: "Lines for a person, each {en, zh}."
  views: "The texts of workflow.yaml and graph.mmd, by those names."
views:
  graph.mmd: "{{ draft.checked.mermaid | default(none) or none }}"
  workflow.yaml: "{{ draft.write.workflow | default(none) or none }}"
results:
  - {title: The new workflow, file: workflow.yaml}
  - {title: Problems, output: problems}
