name: column-setup
description: Look at your repositories, and propose the settings that add-column needs.
title: column settings
triggers:
  keywords:
    - column setup
    - set up|setup|configure|配置|设置|接入 + dbt project|django project|dbt 项目|django 项目|dbt|django + {path}
inputs:
  repositories: {type: paths, ask: "Which repository? Give its folder."}
  environment:
    type: path
    required: false
    setting: skills.column.environment
    description: The virtual environment that has dbt or Django, if it is not found by itself.
steps:
  inspect:
    uses: column.inspect
    with: {repositories: "{{ inputs.repositories }}", environment: "{{ inputs.environment }}"}
  save:
    uses: column.save_settings
    proposes: [column.settings]
    with: {suggestion: "{{ inspect }}"}
outputs:
  summary: "{{ [save] if save else [] }}"
gives:
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: Settings, output: summary}
