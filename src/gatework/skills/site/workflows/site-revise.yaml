name: site-revise
description: Change an accepted personal website as feedback asks, keeping its facts.
title: "revise {{ inputs.to }}"
triggers:
  keywords:
    - >-
      my site|my website|my homepage|my portfolio|make the site|make this site
      |网站换|网站改|网站变|网站调|网站的|网站配色|网站颜色|网站字体|网站背景|主页换|主页改|主页的
      + colour|color|palette|font|typeface|layout|background|animation|dark|darker|light|lighter
      |green|blue|red|warmer|bigger|smaller|颜色|配色|色调|字体|布局|版式|排版|背景|动画|深色|浅色
      |绿色|蓝色|红色
    - >-
      revise|restyle|tweak|recolour|修改|调整|改改|改一下
      + my site|my website|my homepage|my portfolio|网站|主页|个人站
    - 修改|调整|改改|改一下 + 我的|这个 + 网站|主页
  patterns:
    - '(\b(site|website|homepage)( in| at)?|网站|主页) ?(?P<to>{path})'
    - '(?s)^(?!what |which |why |.*(什么|哪))(?P<feedback>.+)'
  examples:
    - change the colours of my site
    - 把网站的字体换一下
  kinds: [folder]
inputs:
  to: {type: folder, setting: skills.site.to, default: site, description: "The folder of the site."}
  feedback: {type: text, ask: "What should change?"}
  builders: {type: text, default: one, description: "Who builds it. Write one, several (a section each), or self to edit the files yourself."}
  branch: {type: text, default: "", description: "A branch to commit the site to, for static hosting."}
  repository:
    type: path
    required: false
    description: The git repository of that branch.
    infer: {uses: site.find_repository, with: {branch: "{{ inputs.branch }}"}}
steps:
  admit:
    uses: site.admit
    with: {to: "{{ inputs.to }}", branch: "{{ inputs.branch }}", repository: "{{ inputs.repository }}"}
  begin:
    uses: site.reopen
    needs: [admit]
    with: {to: "{{ inputs.to }}", feedback: "{{ inputs.feedback }}", builders: "{{ inputs.builders }}"}
  make:
    workflow: site-stops.yaml
    with:
      work: "{{ begin }}"
      to: "{{ inputs.to }}"
      branch: "{{ inputs.branch }}"
      repository: "{{ inputs.repository }}"
outputs:
  facts: {uses: site.output, with: {run: "{{ run }}", name: facts}}
  requirements: {uses: site.output, with: {run: "{{ run }}", name: requirements}}
  design: {uses: site.output, with: {run: "{{ run }}", name: design}}
  checks: {uses: site.output, with: {run: "{{ run }}", name: checks}}
  method: {uses: site.output, with: {run: "{{ run }}", name: method}}
  versions: {uses: site.output, with: {run: "{{ run }}", name: versions}}
  page: {uses: site.output, with: {run: "{{ run }}", name: page}}
  summary: {uses: site.output, with: {run: "{{ run }}", name: summary}}
gives:
  facts: "What the site may say, each {id, kind, text}."
  requirements: "Each requirement of the job, and how the facts match it."
  design: "The chosen directions."
  checks: "What the checks of the page found."
  method: "Who wrote the files: model, rules or self."
  versions: "Each accepted version: {number, proposal, method, feedback}."
  page: "The path of index.html."
  summary: "Lines for a person, each {en, zh}."
results:
  - {title: The site, file: site/index.html}
  - {title: What the site may say, file: facts/facts.md}
