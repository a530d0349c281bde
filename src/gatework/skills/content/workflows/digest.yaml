name: digest
description: Make today's digest of what is new in your feeds, lists and folders.
title: digest
key: "{{ inputs.date }}"
triggers:
  keywords:
    - >-
      daily digest|news digest|morning briefing|daily briefing|news roundup|每日简报|每日摘要
      |今日简报|资讯日报|新闻简报|早报|晨报|出早报|want a digest
    - >-
      feeds|rss|atom|opml|from subscriptions|in subscriptions|subscribed|i subscribe|i follow
      |news sources|my sources|订阅|定阅|新闻源|信息源|资讯|我追|我关注
      + new|today|daily|morning|overnight|latest|unread|digest|roundup|recap|brief|headlines|news
      |miss|catch up|fetch|summarise|今天|今日|今早|当日|每日|昨晚|最新|更新|新文章|新内容|未读
      |汇总|日报|简报|总结|新出
    - >-
      digest|roundup|bulletin|briefing|headlines|简报|日报|簡報|日報|新闻汇总
      + today|daily|morning|build|make|run|send me|give me|{path}|今天|今日|生成|出|做
      |给我发|推送|收到
    - >-
      {path}
      + new posts|new entries|new items|今日更新|新增条目
    - >-
      {feed}
      + digest|roundup|summary|what new|whats new|摘要|汇总|简报|日报|更新|新内容
  values:
    items:
      "{number}":
        - '\b((only|just|with|at most) )?(the )?(top )?{number} (stories|items|headlines|entries)\b'
        - '\btop {number}\b'
        - '(只要|只留|最多|选|挑|要|前) ?{number} ?[条篇则]'
  examples:
    - build today's digest from my feeds
    - what did the blogs and sites that I follow publish
    - 把订阅源的更新汇总成今天的简报
    - 今天有什么值得看的新闻头条
  kinds: [feed, link]
inputs:
  sources:
    type: paths
    setting: skills.content.sources
    ask: "Which feeds, lists or folders?"
  items:
    type: integer
    setting: skills.content.items
    default: 8
    description: The most stories that get points.
  date:
    type: text
    description: The digest's day, such as 2026-03-31. By default, today.
    infer: {uses: content.today}
  open_links:
    type: boolean
    setting: skills.content.open_links
    default: true
    description: Whether to open the link of a chosen entry that has only a teaser.
steps:
  gather:
    uses: content.gather
    with: {sources: "{{ inputs.sources }}", date: "{{ inputs.date }}", items: "{{ inputs.items }}"}
  choose:
    uses: content.choose_stories
    owner: digest-editor
    with: {gathered: "{{ gather }}", items: "{{ inputs.items }}"}
  open:
    uses: content.open_links
    with: {shortlist: "{{ choose }}", wanted: "{{ inputs.open_links }}"}
  edit:
    uses: content.edit
    owner: digest-editor
    with: {gathered: "{{ gather }}", items: "{{ inputs.items }}", shortlist: "{{ open }}"}
  issue:
    uses: content.record_digest
    with: {gathered: "{{ gather }}", edited: "{{ edit }}"}
outputs:
  digest: "{{ issue.key }}"
  text: {uses: content.digest_file, with: {issue: "{{ issue }}"}}
  items: "{{ issue.items }}"
  others: "{{ issue.others }}"
  skipped: "{{ issue.skipped }}"
  unread: "{{ issue.skipped }}"
  evaluation: "{{ issue.evaluation }}"
  report: "{{ run.folder }}/digest.md"
  summary:
    uses: content.digest_summary
    with: {issue: "{{ issue }}", path: "{{ run.folder }}/digest.md"}
gives:
  digest: "The digest's name, such as 2026-03-31, not its text. Empty if nothing was new."
  text: "The whole digest, as Markdown."
  items: "Each story: {number, title, link, source, points: [{claim, quote}]}."
  others: "The new stories that were not chosen."
  skipped: "Each source that was not read: {source, reason}."
  unread: "The same as skipped."
  evaluation: "The evaluation that the editor was shown, if any."
  report: "The path of digest.md, not its text."
  summary: "Lines for a person, each {en, zh}."
  views: "The text of digest.md, by that name."
views:
  digest.md: {uses: content.digest_file, with: {issue: "{{ issue }}"}}
results:
  - {title: Digest, file: digest.md}
