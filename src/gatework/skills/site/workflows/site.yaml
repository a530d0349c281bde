name: site
description: Turn a resume into a personal website that says only what the resume says.
triggers:
  keywords:
    - >-
      resume|résumé|cv|curriculum vitae|简历|履历
      + site|website|homepage|page|webpage|web|webify|html|portfolio|online|网站|主页|网页|站点
      |个人站|个人网|建站|官网|页面
    - >-
      personal|portfolio|profile|about me|个人|作品集|自我介绍|求职|展示自己
      + site|website|homepage|page|webpage|网站|主页|网页|站点|官网
    - >-
      build|make|create|generate|design|turn|want|need|做|建|搭|弄|生成|想有|想要
      + portfolio|homepage|个人站|个人网|作品集|主页
    - >-
      build|make|create|generate|turn|need|做|建|搭|弄|生成
      + website|site|网站|网页版
      + {path}
  patterns:
    - '(\b(job|role|position|posting)( at| in)?|岗位|职位|JD)\W{0,2}?(?P<job>{path})'
    - '(\b(resume|cv)( at| in)?|简历)\W{0,2}?(?P<resume>{path})'
  examples:
    - turn my resume into a personal website
    - a portfolio that shows my experience and projects, tailored to this job
    - 用简历做一个个人网站
    - 按这个岗位生成展示经历和项目的主页
  kinds: [resume, document, link, folder, .yaml, .json]
inputs:
  resume: {type: path, ask: "Which resume?"}
  job: {type: path, required: false, description: "A job description, to decide what is stressed."}
  materials: {type: paths, required: false, description: "Project texts, pictures and links."}
  to: {type: folder, setting: skills.site.to, default: site, description: "The folder of the site."}
  defaults: {type: boolean, default: false, description: "Take every recommendation, leaving only approvals."}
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
    with:
      to: "{{ inputs.to }}"
      branch: "{{ inputs.branch }}"
      repository: "{{ inputs.repository }}"
      builders: "{{ inputs.builders }}"
  read:
    uses: site.read
    needs: [admit]
    with:
      resume: "{{ inputs.resume }}"
      job: "{{ inputs.job }}"
      materials: "{{ inputs.materials or [] }}"
  begin:
    uses: site.begin
    with: {reading: "{{ read }}", builders: "{{ inputs.builders }}", defaults: "{{ inputs.defaults }}"}
  make:
    workflow: site-stops.yaml
    with:
      work: "{{ begin }}"
      to: "{{ inputs.to }}"
      branch: "{{ inputs.branch }}"
      repository: "{{ inputs.repository }}"
outputs:
  facts: {uses: site.output, with: {run: "{{ run }}", name: facts, reading: "{{ read | default(none) }}"}}
  requirements: {uses: site.output, with: {run: "{{ run }}", name: requirements, reading: "{{ read | default(none) }}"}}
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
