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
    - >-
      post|tweet|publish|schedule|share|put|turn|send|发|写|改成|做成
      + item|story|digest|条|日报|简报
      + x|tweet|post|twitter|linkedin|mastodon|wechat|xiaohongshu|推特|推文|帖子|小红书|公众号|领英
      |长毛象|微博
    - post item|post story|publish item|schedule item|tweet item|tweet saying|post saying
    - post|publish|发 + everywhere|every platform|all platforms|所有平台|全平台|各平台
    - tweet + that|this|about|we|i
  time: at
  lists: [platforms]
  # These see commas where a time, a pick or a platform was: ,{5} stands for "tweet".
  patterns:
    - >-
      (?x) \b(for|on|to)\s (?P<platforms>(((?<![a-z])(x(?![.-]\w)|twitter|linkedin|mastodon|wechat|xiaohongshu|rednote)(?![a-z]|['’]s)
      |小红书|微信公众号|公众号|推特|领英|长毛象)
      (,?\sand\s|\s?[,，、和与/&]\s?)?)+) (?<![\s,，、和与/&])
    # The first line passes over a platform that is the subject, or where the source is from.
    - >-
      (?x) \babout\s[^,.]*|关于[^,，。的]*|\b(from(\san?|\sthe|\smy)?|this)\s(linkedin|wechat|mastodon|twitter)|([这那]篇|[把将])(微信)?(公众号|小红书|推特|领英)
      |(?P<platforms>(((?<![a-z])(x(?![.-]\w)|twitter|linkedin|mastodon|wechat|xiaohongshu|rednote)(?![a-z]|['’]s)
      |小红书|微信公众号|公众号|推特|领英|长毛象)
      (,?\sand\s|\s?[,，、和与/&]\s?)?)+) (?<![\s,，、和与/&])
    - '(\bmy (own )?(\w+ )?(notes|diary|journal)( in| at| file)?|我(自己)?的.{0,2}(笔记|日记|手记))\W{0,2}?(?P<notes>{path}(( and |[, 和、]+){path})*)'
    - '(\b(voice|style|tone)( of| from| in| is| like| as)?|\bsounds? like|(语气|风格|文风|口吻)(参考|参照|按照?|模仿|照|用|像|见)?|模仿)[ :：]{0,2}(?P<voice>{path})'
    - '(?P<voice>{path}) ?((as|for) (the|my) (voice|style|tone)|的(语气|风格|文风|口吻))'
    - '(\b(saying|that says|to say|arguing|angle( is)?|my take is)( that)?[ :]+|^(please )?(,{5}|post) that (?!(item|story|article|link|on|to)\b)|(?<![小据听来传])(就说|想说|说说|说一下|说)[：:]?(?!明)|(角度|观点|看法)[是为：:]+)(?P<angle>[^,].*)'
    - '\babout (?P<angle>(how|why|what|when) (i|we|my|our)\b.*)'
    - '([:：] ?(?!\d|{path})|(?=["“「]))(?<!about )(?<!关于)(?P<angle>[^,].{2,})'
    - '(\babout (?!(it|them|this|that)\W*$)|(\b(post|thread|article)|\ban? ([\w,]+ )?,{5}) on (?=(?-i:[a-z])\w* \w|\w+ \w+ \w)|关于|主题[是为])(?P<topic>[^,，。]+?)(?=的?(,|帖|文章|文案|推文)|[，。]|[.!?]( |$)|$| (from|using|based on|in|with)( my| the| this)?( \w+){0,2} {path})'
  values:
    pick:
      "{day}#{number}":
        - '{day}.{0,6}?第 ?{number} ?[条篇个则]'
        - '\b(item|number|story) #?{number} (of|from|in) (the digest of )?{day}'
        - '\b{number} (item|story) (of|from|in) (the digest of )?{day}'
        - '{day}(''s|’s)?( digest)?,? (item|number|story) #?{number}'
        - '{day}(''s|’s) {number} (item|story)'
      "{number}":
        - '(\b(item|number|pick|story|entry|no\.) #?|(?<!\w)#){number}'
        - '\bthe {number} (digest )?(item|story|entry|one|headline)\b'
        - '第 ?{number} ?[条篇个则]'
      "1": '\btop (story|item)\b|(?<!今日)头条(?!号)'
    platforms:
      x: '\btweet(s|ing)?\b|发推(?![广荐送])|(?<!公众号)(?<!,)推文'
  unsupported:
    - '\b(from|on|using) my (own )?notes\b(?!.{0,9}{path})|我的笔记(?!.{0,3}{path})'
    - '\b((for|on|to|and|an?) )(instagram|facebook|bluesky|threads|reddit|tiktok|youtube|weibo|zhihu|douyin|medium|substack|telegram|discord|slack|pinterest|hacker news)\b(?![''’]s)'
    - '(?<!关于)(微博|知乎|朋友圈|抖音|快手|豆瓣|即刻|[Bb]站|头条号|今日头条|视频号|脸书)(?!上?的|回答)'
    - '\b(items|stories) #?\d+((,| and| &| to|-) ?#?\d+)+|第[\d一二三四五六七八九十]+([、，,和到至-]第?[\d一二三四五六七八九十]+)+[条篇]'
    - '\b(two|three|four|five|[2-9]) (?=(\w+ )?(tweets|posts)\b)|(?<![第这那十])[两三四五2-9](?=[条篇](推文|帖子|小红书))'
  examples:
    - write a LinkedIn post about our launch from these talking points
    - draft a short thread on this topic for my followers
    - publish, send or schedule this item of the digest
    - 把日报里的这条改写成帖子，发布出去
    - 写一篇小红书，标题要吸引人
    - 根据这份素材给各个平台写文案，主题是新品发布
  kinds: [document, article, link, folder]
inputs:
  sources: {type: paths, default: null, description: "Files, folders or links to write from."}
  pick: {default: "", description: "An item of a digest: 3, 2026-12-24#3, or words of its title."}
  topic: {default: "", description: "What the post is about. By default, the source's title."}
  angle: {default: "", description: "What you want to say, in your own words."}
  platforms: {default: "", description: "The platforms. Such as x,linkedin; left empty, your usual ones."}
  at: {default: "", description: "When to publish, such as 2027-01-05T09:00+08:00."}
  to: {type: folder, setting: skills.content.outbox, default: outbox, description: The outbox for posts.}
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
results:
  - {title: Post, file: "version-*.md"}
  - {title: Master draft, file: draft.md}
