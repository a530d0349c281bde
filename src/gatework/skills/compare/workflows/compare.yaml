name: compare
description: Report what changed between two versions of a document, and what both still say.
triggers:
  keywords:
    - >-
      compare|comparison|diff|redline|blackline|contrast|side by side|what changed|track changes
      |对比|對比|对笔|比对|比较|比較|比比|比一下|相比|改了什么|改了哪|改了啥|变了什么
    - >-
      compare|comparison|diff|side by side|versus|vs|what new|whats new|differ|difference
      |different|changed|changes|edits|edited|altered|redlined|struck|inserted|stricter|amended
      |revised|revisions|rewrite|rewrote|reworded|modified|modifications|diverge|deviate|touched
      |tweaked|updated|discrepancies|were removed|was removed|were added|was added|got cut
      |dropped|identical|same|evolved|delta|区别|差异|差别|不同|不一样|一样|异同|改动|变化|变动
      |变更|修改|改了|改过|变了|删了|加了|多了|少了|动了|调整|增删|差在|出入|动过|改成|改的
      |更新了|有变|变没变|改掉|删掉了|新增了|改在|相同|改没改|对比|比对|比较|比比|对照
      + versions|drafts|editions|revision|previous|earlier|prior|older|newer|last year|last time
      |new lease|new contract|old new|two documents|two files|two contracts|two proposals
      |two copies|两版|两份|两稿|两个文|原稿|原版|老版|上次|上版|草案|前后|v1|v2|版本|新版|旧版
      |新旧|那版|一版|初稿|终稿|定稿|二稿|修订|去年|原来|之前
    - >-
      compare|diff|vs|versus|对比|比较|比对|比 {path}
      + {path}
    - >-
      {path}
      + isn t in|not in|missing from|wasn t in|new in
      + {path}
    - >-
      初稿|旧版|一稿|原稿|第一版|old version|first draft
      + 二稿|终稿|定稿|新版|第二版|修改稿|new version|second draft|final
    - >-
      differ|difference|different|changed|changes|edits|edited|altered|redlined|struck|inserted
      |stricter|amended|revised|revisions|rewrite|rewrote|reworded|modified|modifications|diverge
      |deviate|touched|tweaked|updated|discrepancies|were removed|was removed|were added
      |was added|got cut|dropped|identical|same|evolved|delta|区别|差异|差别|不同|不一样|一样
      |异同|改动|变化|变动|变更|修改|改了|改过|变了|删了|加了|多了|少了|动了|调整|增删|差在|出入
      |动过|改成|改的|更新了|有变|变没变|改掉|删掉了|新增了|改在|相同|改没改
      + {path}
      + {path}|between|both|since|和|跟|与
    - >-
      differ|difference|different|changed|changes|edits|edited|altered|redlined|struck|inserted
      |stricter|amended|revised|revisions|rewrite|rewrote|reworded|modified|modifications|diverge
      |deviate|touched|tweaked|updated|discrepancies|were removed|was removed|were added
      |was added|got cut|dropped|identical|same|evolved|delta|区别|差异|差别|不同|不一样|一样
      |异同|改动|变化|变动|变更|修改|改了|改过|变了|删了|加了|多了|少了|动了|调整|增删|差在|出入
      |动过|改成|改的|更新了|有变|变没变|改掉|删掉了|新增了|改在|相同|改没改
      + contract|agreement|lease|policy|terms|clauses|wording|paragraphs|documents|spec|合同|协议
      |条款|政策|措辞|段落|文档|文件|方案
      + what|which|how|did|has|any|list|show|哪|什么|啥|没|是否|吗
    - >-
      summarise|summary|spot|highlight|总结|列出|找出|梳理|归纳
      + differences|changes|edits|区别|差异|改动|不同
  patterns:
    # One label is enough, since the other file fills what is left. "Old and new" labels neither.
    - >-
      (?x) (?P<new>{path}) \s? (\(|（|(is|as)\s(the\s)?|[是为]|作为) (new(er)?\b|latest|revised|新|最新|修[订改])
    - >-
      (?x) (?P<old>{path}) \s? (\(|（|(is|as)\s(the\s)?|[是为]|作为) (old(er)?\b|original|previous|earlier|[旧老原])
    - >-
      (?x) \bold\s(and|vs\.?)\s(the\s)?new
      |(\b(new(er)?|new\sand\s(the\s)?old|latest|revised|updated|current|final|this\syear['’]s)
      (\s(?!(in|and|with|to|vs|against|from|since|between)\b)\w+)?(\sis)?
      |新(版本?|的|稿|合同)|[终定]稿|修[订改][版稿]|修改后的?|今年的) [是为]? [\s:：(（]* (?P<new>{path})
    - >-
      (?x) \bnew\s(and|vs\.?)\s(the\s)?old|新旧
      |(\b(old(er)?|original|previous|earlier|prior|last\syear['’]s)
      (\s(?!(in|and|with|to|vs|against|from|since|between)\b)\w+)?(\sis)?
      |[旧老原](版本?|的|稿|合同)|初稿|上一?版|修改前的?|原来的|去年的) [是为]? [\s:：(（]* (?P<old>{path})
    - '(?P<new>{path}) ?(相比于?|相对于?|相较于?|比) ?(?P<old>{path})'
    - '\b(new|changed?|different) in (?P<new>{path}) (since|from|compared (to|with)) (?P<old>{path})'
  focus: question
  lands: false
  examples:
    - compare these two documents, files, pdfs or reports
    - what changed between the old and the new version of the handbook, manual or guidelines
    - they updated the offer, proposal, quote, licence or rules, so check it with the copy we signed
    - compare the original text of my essay, article or paper with the final one
    - 对比这两份文档
    - 新版合同和旧版有什么区别
    - 比较修改前后的手册、制度、章程、标书、报价单或通知
    - 今年的规定、大纲、论文或稿子更新了哪些地方
  kinds: [document, article, link]
inputs:
  old: {type: path, ask: "Which file is the old version?"}
  new: {type: path, ask: "Which file is the new version?"}
  question: {type: text, default: "", description: What you want to know about the two.}
steps:
  before:
    uses: compare.read
    with: {location: "{{ inputs.old }}"}
  after:
    uses: compare.read
    with: {location: "{{ inputs.new }}"}
  floor:
    uses: compare.align
    with: {old: "{{ before }}", new: "{{ after }}", question: "{{ inputs.question }}"}
  explain:
    uses: compare.explain
    owner: comparer
    with: {floor: "{{ floor }}"}
  verify:
    uses: compare.verify
    owner: verifier
    with: {floor: "{{ floor }}", account: "{{ explain }}"}
outputs:
  changes: {uses: compare.list_changes, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
  shared: {uses: compare.list_shared, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
  unread: {uses: compare.list_unread, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
  answer: "{{ verify.answer | default('') }}"
  warnings: {uses: compare.list_warnings, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
  summary: {uses: compare.summarise, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
  report: {uses: compare.report_path, with: {floor: "{{ floor }}", folder: "{{ run.folder }}"}}
gives:
  changes: "Each change: {kind, clause, subject, summary, old_quote, new_quote}."
  shared: "What both versions say: {summary, quote}."
  unread: "Each source that was not read: {source, reason}."
  answer: "The verified answer to the question, or empty."
  warnings: "Lines for a person, each {en, zh}."
  summary: "Lines for a person, each {en, zh}."
  report: "The path of report.md, not its text."
  views: "The texts of report.md and report.html, by those names."
views:
  report.md: {uses: compare.markdown_file, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
  report.html: {uses: compare.html_file, with: {floor: "{{ floor }}", verified: "{{ verify }}"}}
results:
  - {title: Report, file: report.html}
  - {title: As text, file: report.md}
  - {title: Summary, output: summary}
  - {output: warnings}
