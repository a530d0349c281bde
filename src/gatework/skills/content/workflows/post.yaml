name: post
description: Write verified posts on one topic, one version for each platform.
triggers:
  keywords:
    - >-
      tweet|twitter|linkedin|mastodon|bluesky|instagram|facebook|weibo|xiaohongshu|wechat
      |newsletter|social|for x|on x|小红书|公众号|微博|推特|推文|领英|朋友圈|知乎|社交|邮件通讯
      |发 x
      + write|draft|compose|prepare|word|post|thread|caption|blurb|copy|share|announce|promote
      |take|about|写|编|发|来一|憋|文案|帖|分享|推广|种草|宣传|起草
    - write|draft|compose|写|起草 + post|thread|tweets|帖子|推文
  patterns:
    - '(\babout |关于|主题[是为])(?P<topic>[^,，。]+)'
    - '(\b(item|number|pick|story) #?|第\s*)(?P<pick>\d+)'
    - >-
      (\b(for|on|to) |[发写到给篇条个])(?P<platforms>(?:(?:(?:x|twitter|linkedin|mastodon|wechat|xiaohongshu)(?![a-z])|小红书|公众号|推特|领英)(?:,? and |[,，、和与] ?)?)+)
  examples:
    - write a LinkedIn post about our launch from these talking points
    - draft a short thread on this topic for my followers
    - 写一篇小红书，标题要吸引人
    - 根据这份素材给各个平台写文案，主题是新品发布
  kinds: [document, article, link, folder]
inputs:
  sources: {type: paths, default: null, description: "Files, folders or links to write from."}
  pick: {default: "", description: "An item of a digest: 3, 2026-12-24#3, or words of its title."}
  topic: {default: "", description: "What the post is about. By default, the source's title."}
  angle: {default: "", description: "What you want to say, in your own words."}
  platforms: {default: "", description: "Such as x,linkedin. By default, the setting post_to."}
  at: {default: "", description: "When to publish, such as 2027-01-05T09:00+08:00."}
  to: {type: folder, setting: skills.content.outbox, default: outbox, description: The outbox.}
  voice: {type: path, setting: skills.content.voice, default: null, description: A file on how you write.}
  notes: {type: paths, default: null, description: "Files of your own notes, which count as your words."}
steps:
  picked:
    uses: content.pick
    with:
      pick: "{{ inputs.pick }}"
      sources: "{{ inputs.sources or [] }}"
      notes: "{{ inputs.notes or [] }}"
      angle: "{{ inputs.angle }}"
  material:
    uses: content.gather_material
    with:
      picked: "{{ picked }}"
      sources: "{{ inputs.sources or [] }}"
      notes: "{{ inputs.notes or [] }}"
      angle: "{{ inputs.angle }}"
      topic: "{{ inputs.topic }}"
      voice: "{{ inputs.voice or '' }}"
      outbox: "{{ inputs.to }}"
  platforms:
    uses: content.choose_platforms
    with: {named: "{{ inputs.platforms }}", at: "{{ inputs.at }}", material: "{{ material }}"}
  admission:
    uses: content.admit_topic
    with: {material: "{{ material }}", picked: "{{ picked }}", platforms: "{{ platforms }}"}
  draft:
    uses: content.write_draft
    owner: writer
    when: "{{ admission.wanted }}"
    with: {material: "{{ material }}", angle: "{{ inputs.angle }}"}
  versions:
    each: "{{ platforms }}"
    when: "{{ draft.parts }}"
    steps:
      version:
        uses: content.write_version
        owner: writer
        with:
          material: "{{ material }}"
          draft: "{{ draft }}"
          platform: "{{ item }}"
          at: "{{ inputs.at }}"
          angle: "{{ inputs.angle }}"
          feedback: "{{ feedback }}"
          edit: "{{ edited }}"
      publish:
        uses: content.propose_post
        owner: writer
        proposes: [content.post]
        with:
          material: "{{ material }}"
          post: "{{ version }}"
          platform: "{{ item }}"
          at: "{{ inputs.at }}"
          outbox: "{{ inputs.to }}"
          feedback: "{{ feedback }}"
        on_reject: {back_to: version, max: 5}
outputs:
  topic: "{{ material.topic }}"
  draft: {uses: content.draft_output, with: {draft: "{{ draft }}"}}
  versions: {uses: content.list_versions, with: {versions: "{{ versions }}", run: "{{ run }}"}}
  summary:
    uses: content.summarise_post
    with:
      material: "{{ material }}"
      admission: "{{ admission }}"
      draft: "{{ draft }}"
      versions: "{{ versions }}"
      run: "{{ run }}"
gives:
  topic: "What the posts are about."
  draft: "The master draft: {title, text}."
  versions: "For each platform: {platform, text, state, receipt, error}. Its state is applied if it was delivered."
  summary: "Lines for a person, each {en, zh}."
  views: "The text of the draft's file and of each version's, by its name."
views:
  posts:
    uses: content.post_files
    with: {material: "{{ material }}", draft: "{{ draft }}", versions: "{{ versions }}"}
