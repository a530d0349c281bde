name: migrate-pipeline
description: Move a dataset to another data source, in every repository of its pipeline.
title: "move {{ inputs.dataset }} to {{ inputs.source }}"
key: "{{ inputs.dataset }} to {{ inputs.source }}"
needs_model: true
triggers:
  keywords:
    - >-
      migrate|migration|move|moving|switch|swap|shift|change|transition|relocate|repoint|point
      |rewire|port|cut over|cutover|transfer|reroute|redirect|rehome|replatform|replace|instead
      |rather than|in place of|no longer|迁|切到|切换|切过|切成|换|挪|搬|转到|改用|改连|改接|改从
      |改成|改为|改走|移到|移至|转向|转移|替换|替掉|弃用
      + dataset|data source|upstream|数据集|数据源|数据来源|上游
    - >-
      migrate|migration|move|moving|switch|swap|shift|change|transition|relocate|repoint|point
      |rewire|port|cut over|cutover|transfer|reroute|redirect|rehome|replatform|replace|instead
      |rather than|in place of|no longer|迁|切到|切换|切过|切成|换|挪|搬|转到|改用|改连|改接|改从
      |改成|改为|改走|移到|移至|转向|转移|替换|替掉|弃用
      + pipeline|table|etl|ingestion|管道|流水线|表
      + source|warehouse|database|api|{snake_case}|来源|源头|新源|数仓|库
    - >-
      migrate|migration|move|moving|switch|swap|shift|change|transition|relocate|repoint|point
      |rewire|port|cut over|cutover|transfer|reroute|redirect|rehome|replatform|replace|instead
      |rather than|in place of|no longer|迁|切到|切换|切过|切成|换|挪|搬|转到|改用|改连|改接|改从
      |改成|改为|改走|移到|移至|转向|转移|替换|替掉|弃用
      + pipeline|etl|ingestion|管道
      + from|onto|off|从
    - >-
      load|loading|pull|pulling|ingest|read|reading|拉取|读取|取数|接入
      + instead|rather than|stop|no longer|in place of
      + from
    - >-
      migrate pipeline|pipeline migration|source migration|switch source|change source|repoint
      |迁移管道|管道迁移|迁移数据管道
    - >-
      migrate|cut over|repoint|rewire|point|切到|迁到|迁移到
      + source|warehouse|cluster|topic|bucket|数仓|集群
    - >-
      切到 {name}|迁到 {name}|移到 {name}|换到 {name}|换成 {name}|改走 {name}|改连 {name}
      |改接 {name}|改用 {name}
      + 从 {name}|表|数据|管道
    - >-
      dataset|数据集
      + come from|read from|pull from|load from|sourced from|off|retire|deprecated|decommission
      |下线|停用|不再|以后从|改读|改到
    - migrate|move|switch|get|port + table + off|onto|over to
  patterns:
    - '(?P<dataset>{name})\W*([这那][个张])?的?(data ?set|table|数据集|数据表|表|管道|数据源)'
    - '(\b(migrate|move|switch|repoint|cut over|dataset)( the)?|[把将])\W*(?P<dataset>{name})'
    - '\bfrom (the )?(?P<source>{name}) (source )?(instead|rather than|from now on)'
    # The source that it leaves is passed over: the registry knows it, by its exact name.
    - '(\bfrom {name} )?\b(to|onto|at) ((the|our|new|data|source|use) )*(?P<source>{name})'
    - '(从 ?{name} ?)?(迁?[迁移切换搬挪转][到至往成为]|改[用成为走从接连])(新的?)?(数据源)?\W*(?P<source>{name})'
  examples:
    - migrate the video dataset from web to app
    - the legacy source is being retired, so get the table off it and onto the new warehouse
    - same columns, different upstream
    - 把 video 数据集从 web 迁移到 app
    - 老数据源要下线了，以后改接新的数仓
    - 字段不变，只换数据来源
inputs:
  dataset: {type: text, ask: "Which dataset?"}
  source: {type: text, ask: "Which source should it move to?"}
  old_source:
    type: text
    required: false
    description: The source that it leaves, which is read from the registry.
    infer:
      uses: column.find_source
      with:
        settings: "{{ settings }}"
        home: "{{ home }}"
        dataset: "{{ inputs.dataset }}"
        move_to: "{{ inputs.source }}"
steps:
  survey:
    uses: column.survey
    with:
      dataset: "{{ inputs.dataset }}"
      move_to: "{{ inputs.source }}"
      roles: [population, testing, validation, schema]
      branch: &branch "gatework/move-{{ inputs.dataset }}-to-{{ inputs.source }}"
  # The new source must prove that it can supply the columns before anything is declared.
  population:
    uses: column.edit
    owner: population
    with:
      work: "{{ survey }}"
      role: population
      task: "Produce the same columns from {{ inputs.source }}, and stop producing them from {{ inputs.old_source }}."
      feedback: "{{ feedback }}"
  testing:
    uses: column.edit
    owner: testing
    with:
      work: "{{ population }}"
      role: testing
      task: "The dataset now comes from {{ inputs.source }}. Test it against that source's sample."
      feedback: "{{ feedback }}"
  validation:
    uses: column.edit
    owner: validation
    with:
      work: "{{ testing }}"
      role: validation
      task: "Fill the table from {{ inputs.source }} in place of {{ inputs.old_source }}."
      feedback: "{{ feedback }}"
  schema:
    uses: column.edit
    owner: schema
    with:
      work: "{{ validation }}"
      role: schema
      task: "Declare that the dataset now comes from {{ inputs.source }}."
      feedback: "{{ feedback }}"
  agree:
    uses: column.agree
    with: {work: "{{ schema }}"}
  propose:
    uses: column.propose
    proposes: [git]
    with:
      work: "{{ agree }}"
      branch: *branch
      message: "Move {{ inputs.dataset }} to {{ inputs.source }}"
    on_reject: {back_to: population, max: 3}
outputs:
  branches: {uses: column.list_branches, with: {run: "{{ run }}"}}
  summary: {uses: column.summarise, with: {run: "{{ run }}"}}
  report: "{{ run.folder }}/report.md"
gives:
  branches: "For each repository: {repository, branch, proposal, state}. Its state is applied if the commit was made."
  summary: "Lines for a person, each {en, zh}."
  report: "The path of report.md, not its text."
  views: "The text of report.md, by that name."
views:
  report.md: {uses: column.report_file, with: {run: "{{ run }}", work: "{{ agree }}"}}
results:
  - {title: Report, file: report.md}
