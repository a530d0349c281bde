name: notes
description: Turn saved pages and documents into verified notes.
triggers:
  keywords:
    - >-
      summarise|sum up|tldr|tl dr|gist|distil|distill|condense|boil down|jot down|takeaways|notes
      |总结|總結|总节|概括|归纳|提炼|提练|摘录|摘抄|速读|精读
    - >-
      take notes|make notes|write notes|into notes|notes on|notes from|notes for|study notes
      |reading notes|summary of|study guide|cheat sheet|做笔记|记笔记|写笔记|成笔记|读书笔记
      |学习笔记|做摘要|写摘要|成摘要|划重点|太长不看|知识卡片
    - >-
      key|main|important|core|essential|central|核心|主要|关键|中心
      + points|ideas|insights|findings|arguments|bits|parts|lessons|观点|内容|信息|思想|结论|论点
    - >-
      summarise|summary|note|outline|highlights|overview|rundown|synopsis|bullet|nutshell
      |short version|short of|shorten|too long|remember|worth keeping|cliff|crib|essence
      |revise from|revision notes|takeaway|learnings|annotate|paraphrase|abridge|brief me|skim
      |write up each|write up findings|briefly|break down|essentials|总结|笔记|筆記|比记|摘要
      |摘记|概要|概述|大意|要点|重点|干货|精华|梳理|整理|消化|浓缩|沉淀|知识点|成提纲|列提纲
      |复习提纲|成大纲|提要|纪要|缩成|精简|太长|看不完|有用的|主要讲|讲的是|讲的啥|说的啥
      |说的什么|记下|摘出|导图|理一理|理一下|捋|提取|萃取|缩写|简述|简介|精要|讲了什么|讲什么
      |讲了啥|讲啥|说了什么|说了啥
      + {path}|article|page|post|document|doc|file|slides|meeting|interview|paper|essay|book
      |ebook|chapter|pdf|report|lecture|talk|podcast|video|transcript|saved|bookmarks|clippings
      |links|thesis|webinar|course|thread|reading|文章|长文|论文|文献|资料|文档|报告|研报|白皮书
      |材料|讲义|教程|课程|会议|录音|访谈|帖子|回答|页面|文件|本书|电子书|课件|网课|讲座|演讲
      |播客|视频|网页|收藏|书签|链接|这篇|每篇
    - recap|digest|chew through + article|paper|book|chapter|pdf|lecture|talk|meeting
    - >-
      bookmarks|bookmarked|saved|starred|clipped|clippings|read later|reading list|pocket
      |instapaper|收藏|书签|稍后读|剪藏|存的|存下
      + go through|read|process|digest|extract|organise|notes|整理|过一遍|读|消化|提取|笔记
    - >-
      obsidian|vault|knowledge base|second brain|zettelkasten|知识库|笔记库
      + {path}|into|file|article|存|放|整理|导入
  values:
    depth:
      brief: '\b(briefly|in brief|(brief|short|concise)(?= (summary|summaries|notes?|overview)\b)|keep (it|them) (short|brief))\b|简要|简短[一点些]*|简单(?=[总概说])'
      full: '\b(in (full )?(detail|depth)|thoroughly|(detailed|thorough|in-depth|full)(?= (summary|summaries|(study )?notes?)\b))|详细[一点些]*|详尽'
    keep_text:
      "true": '\b(keep|save|include) the (full|original|whole) text\b|(保留|保存|附上)(原文|全文)'
  examples:
    - turn the articles I saved into notes
    - pull out what matters in each of these documents, pages or slides
    - condense this long whitepaper, study, interview, webinar, meeting or course
    - I have a pile of links in my downloads folder and no time to read them
    - what is this piece about, in brief
    - 把收藏的文章整理成笔记
    - 总结一下知乎回答、公众号文章、博客和帖子
    - 读一下文件夹里的材料、教程或会议记录，把重点记下来
    - 存了一堆网页没时间看，按章节提取内容
  kinds: [document, article, link, folder, .srt, .vtt, .csv, .json, .zip]
  watch: true
inputs:
  sources: {type: paths, ask: "Which files, folders or links?"}
  to: {type: folder, setting: vault, default: notes, description: Where approved notes go.}
  selection: {type: json, default: {}, description: Which part of a list to take.}
  concurrency: {type: integer, setting: concurrency, default: 8, description: Sources at a time.}
  depth:
    {type: text, setting: skills.notes.depth, default: normal, description: "How much a note holds. Write brief, normal or full."}
  keep_text:
    type: boolean
    setting: skills.notes.keep_text
    default: false
    description: Save the source's full text beside its note.
steps:
  collect:
    uses: notes.collect
    with:
      paths: "{{ inputs.sources }}"
      folder: "{{ inputs.to }}"
      selection: "{{ inputs.selection }}"
      depth: "{{ inputs.depth }}"
      keep_text: "{{ inputs.keep_text }}"
  study:
    each: "{{ collect.sources }}"
    limit: "{{ inputs.concurrency }}"
    steps:
      read:
        uses: sources.read
        with: {source: "{{ item }}"}
      admit:
        uses: notes.admit
        when: "{{ read.success }}"
        with:
          document: "{{ read.document }}"
          folder: "{{ inputs.to }}"
          source: "{{ item }}"
          listed_at: "{{ collect.listed_at }}"
      add_highlights:
        uses: notes.add_highlights
        proposes: [file]
        when: "{{ admit.highlights }}"
        with: {document: "{{ read.document }}", admission: "{{ admit }}", folder: "{{ inputs.to }}"}
      classify:
        uses: notes.classify
        owner: classifier
        when: "{{ admit.wanted }}"
        with: {document: "{{ read.document }}"}
      distil:
        uses: notes.distil
        owner: note-taker
        when: "{{ admit.wanted }}"
        with:
          document: "{{ read.document }}"
          feedback: "{{ feedback }}"
          edit: "{{ edited }}"
          depth: "{{ inputs.depth }}"
          vault_tags: "{{ collect.tags }}"
          related: "{{ admit.related }}"
      verify:
        uses: evidence.verify
        owner: verifier
        with:
          # A redo comes verified, so that the earlier version can stand if the judge fails.
          claims: "{{ [] if distil.verdicts else distil.points }}"
          against: "{{ read.document }}"
          require_quote: true
      propose:
        uses: notes.propose
        proposes: [file]
        when: "{{ distil.points or distil.extracts or distil.details or read.document.highlights }}"
        with:
          document: "{{ read.document }}"
          admission: "{{ admit }}"
          category: "{{ classify.category }}"
          distilled: "{{ distil }}"
          verdicts: "{{ verify.verdicts }}"
          warnings: "{{ verify.warnings }}"
          folder: "{{ inputs.to }}"
          feedback: "{{ feedback }}"
          style: "{{ collect.style }}"
        on_reject: {back_to: distil, max: 5}
  index:
    # Left to the next run, the notes of a large one would hold up a single new source.
    uses: notes.index
    needs: [study]
    when: "{{ collect.sources | length > 50 }}"
    with: {folder: "{{ inputs.to }}"}
outputs:
  notes:
    uses: notes.list_notes
    with: &record {collected: "{{ collect }}", study: "{{ study }}", run: "{{ run }}"}
  skipped: {uses: notes.list_skipped, with: *record}
  unread: {uses: notes.list_unread, with: *record}
  summary: {uses: notes.summarise, with: *record}
gives:
  notes: "Each note: {source, title, category, points: [{claim, quote, verdict}], tags, state, path}. Its state is applied if it was saved."
  skipped: "Each source that got no note: {source, reason, code}."
  unread: "Those of them that could not be read."
  summary: "Lines for a person, each {en, zh}."
  views: "The text of each stage file, by its name."
views:
  stages: {uses: notes.stage_files, with: *record}
results:
  - {title: Notes, file: "02-*.md", when: notes}
  - {title: Intake, file: "00-*.md"}
  - {title: Classification, file: "01-*.md"}
  - {title: Notes, file: "02-*.md", unless: notes}
  - {title: Verification, file: "03-*.md"}
  - {title: Proposals, file: "04-*.md"}
