name: verify
description: Check anyone's text against its sources, claim by claim.
triggers:
  keywords:
    - >-
      verify|fact check|factcheck|cross check|hallucinate|hallucination|misquote|misrepresent
      |unsupported|substantiate|核查|核实|核对|核對|核验|查证|求证|查核|属实|断章取义|曲解|歪曲
      |杜撰|捏造|瞎编|胡编|编造|失实
    - >-
      check|doublecheck|verify|validate|audit|confirm|test|vet|make sure|trace|检查|校验|校对
      |复核|查验|审核|验证|核对|核实|核查|查查|查一下|对一下|判断|对照|对着
      + claims|facts|assertions|statements|citations|quotes|figures|stats|accuracy|numbers
      |references|with source|against source|original|原文|原著|出处|来源|结论|事实|说法|陈述
      |论点|引用|引文|真假
    - >-
      check|doublecheck|verify|validate|audit|test
      + against
      + {path}|summary|notes|draft|paper|report|article|book|document|text|study|transcript
    - >-
      accurate|accuracy|faithful|true|correct|supported|supports|backed|back up|grounded|hold up
      |match|consistent with|agree with|wrong|made up|make up|invented|fabricated|exaggerate
      |overstate|overclaim|distort|misleading|cherry pick|twist|unfounded|borne out|justified
      |reflect|stick to|get right|errors|mistakes|real|legit|genuine|false|bogus|contradict|valid
      |reliable|corroborate|prove|honest|fair|misstate|embellish|line up with|out of context
      |don t say|trust|really say|actually say|准确|准不准|对不对|靠谱|可信|依据|有根据|支持|支撑
      |证实|佐证|一致|相符|符合|一回事|忠于|忠实|对得上|出入|站得住|幻觉|夸大|写错|说错|靠得住
      |吻合|胡说|瞎说|乱编|乱写|编的|错误|有误|误导|偏离|瞎写|脑补|虚构|矛盾|跑偏|走样|添油加醋
      |真实|正确|成立|有据|可靠|造假|篡改|背书|站不住|找得到|找到|真的|真有|是真
      + {path}|claims|facts|statements|citations|quotes|numbers|figures|statistics|source
      |original|evidence|references|chatgpt|ai wrote|summary|draft|paper|study|article|report
      |原文|原著|原话|原意|原报告|证据|文献|出处|来源|说法|结论|引用|数字|摘要|总结|论文|报道
      |稿子|综述|回答|材料|资料
    - >-
      summary|notes|tldr|synopsis|recap|摘要|总结|笔记|概述|要点|梗概
      + check|verify|accurate|faithful|match|supported|wrong|misrepresent|核对|核实|核查|检查
      |准确|准不准|有没有|是不是|是否|真假
      + {path}|source|original|paper|原文|原著|来源|出处|论文|报告
  patterns:
    - '\b(against|according to|using|use) (the \w+ (in )?)?(?P<against>{path}(( and |, ?| ){path})*)'
    - '(根据|对照|对着|依据|按照?|用|拿|原文在|原文是|出处) ?(?P<against>{path}([ 和与、]*{path})*)'
    - '\b(does|do|whether|if) (?P<against>{path}) (really |actually )?(supports?|backs?|confirms?)\b'
    - '(\b(source|original)( is)?|原文)[ :：]*(?P<against>{path})(?!\W*{path}$)'
  lands: false
  examples:
    - fact-check this article against its sources
    - verify the press release, blog post, memo, brief, essay, slides or news story
    - did the AI, ChatGPT or the model make anything up in this generated answer
    - is everything it says really in the cited references, transcript or data
    - 对照原文核实这份摘要
    - 逐条核查新闻稿、文案、汇报、纪要或草稿里的数据
    - 看看大模型生成的回答有没有编造内容
    - 这些观点在参考文献里找得到证据吗
  kinds: [document, article, link, folder]
inputs:
  file: {type: path, ask: "Which text is to be checked?"}
  against: {type: paths, ask: "Against which files, folders or links?"}
  concurrency: {type: integer, setting: concurrency, default: 8, description: Sources at a time.}
steps:
  text:
    uses: verify.claims
    with: {file: "{{ inputs.file }}"}
  collect:
    uses: verify.others
    needs: [text]
    with: {paths: "{{ inputs.against }}", file: "{{ inputs.file }}"}
  reading:
    each: "{{ collect.sources }}"
    limit: "{{ inputs.concurrency }}"
    steps:
      read:
        uses: sources.read
        with: {source: "{{ item }}"}
  held:
    uses: verify.gather
    with: {skipped: "{{ collect.skipped }}", reading: "{{ reading }}"}
  stated:
    uses: verify.give_subjects
    with: {text: "{{ text }}", documents: "{{ held.documents }}"}
  check:
    uses: evidence.verify
    with: {claims: "{{ stated.claims }}", against: "{{ held.documents }}"}
outputs:
  verdicts: {uses: verify.list_verdicts, with: {check: "{{ check }}", text: "{{ stated }}"}}
  readings: {uses: verify.list_readings, with: {check: "{{ check }}", text: "{{ stated }}"}}
  unread: {uses: verify.list_unread, with: {held: "{{ held }}"}}
  gaps: {uses: verify.list_gaps, with: {text: "{{ text }}", held: "{{ held }}"}}
  notices:
    uses: verify.list_notices
    with: {text: "{{ text }}", held: "{{ held }}", check: "{{ check }}"}
  summary: {uses: verify.summarise, with: {check: "{{ check }}", run: "{{ run }}"}}
  page: {uses: verify.page_path, with: {check: "{{ check }}", folder: "{{ run.folder }}"}}
gives:
  verdicts: "For each claim of the text: {claim, verdict, quote, source, reason}. A verdict is supported, unconfirmed or contradicted."
  readings: "The claims that were checked in other words than the writer's."
  unread: "Each source that was not read: {source, reason}."
  gaps: "What was left out of the text, and of the sources that were read."
  notices: "Whatever limits the check."
  summary: "Lines for a person, each {en, zh}."
  page: "The path of report.html."
  views: "The texts of verification.md and report.html, by those names."
views:
  verification.md:
    uses: verify.verification_file
    with: {text: "{{ stated }}", held: "{{ held }}", check: "{{ check }}", run: "{{ run }}"}
  report.html:
    uses: verify.html_file
    with: {text: "{{ stated }}", held: "{{ held }}", check: "{{ check }}", run: "{{ run }}"}
results:
  - {title: Verdicts beside the text, file: report.html}
  - {title: As a table, file: verification.md}
  - {output: notices}
