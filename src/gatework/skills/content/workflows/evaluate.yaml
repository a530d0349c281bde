name: evaluate
description: Score the latest digest, so that the next one fits you better.
triggers:
  keywords:
    - >-
      score|scoring|grade|rate|rating|evaluate|evaluation|assess|judge|measure|quality|rubric
      |stars|review|critique|audit|benchmark|how accurate|how good|how well|any good|评分|打分
      |平分|评估|评价|评测|测评|质量|质检|分数|几分|得几|多少分|几颗星|水平|表现|好不好|怎么样
      + digest|roundup|briefing|bulletin|简报|日报|晨报|早报|每日汇总|订阅摘要|这期
    - >-
      score|scoring|grade|rate|rating|evaluate|evaluation|assess|judge|measure|quality|rubric
      |stars|review|critique|audit|benchmark|how accurate|how good|how well|any good|评分|打分
      |平分|评估|评价|评测|测评|质量|质检|分数|几分|得几|多少分|几颗星|水平|表现|好不好|怎么样
      + digest|roundup|briefing|bulletin|简报|日报|晨报|早报|汇总|摘要
      + today|daily|morning|latest|yesterday|今天|今日|今早|本日|每日|最新|昨天
  lands: false
  lists: [picks]
  patterns:
    - '(\b(liked?|loved?|enjoyed|picked|preferred) ((items?|story|stories|numbers?) )?#?|喜欢第? ?)(?P<picks>\d+(, ?\d+)*)条?'
    - '(?P<comment>(\b(i want |i.d like )?(more|less|fewer|too many|too much)\b|(以后|下次|希望|[多少]来?[一点些])).+)'
  values:
    date:
      "{day}": '{day}(''s|’s)?'
    picks:
      "{number}": '(?<=,)(,? and | & |[、和]第?) ?#?{number}条?|喜欢第{number}条'
  examples:
    - score today's digest for freshness, coverage and duplicates
    - 给今天的简报打个分，看看时效性和重复率
inputs:
  date: {type: text, default: "", description: "The digest's day. By default, the latest digest."}
  picks: {type: text, default: "", description: "Items that you liked, such as 1,3."}
  comment: {type: text, default: "", description: What the editor should do differently.}
steps:
  score:
    uses: content.score
    owner: writer
    with: {date: "{{ inputs.date }}", picks: "{{ inputs.picks }}", comment: "{{ inputs.comment }}"}
  kept:
    uses: content.record_evaluation
    with: {evaluation: "{{ score }}"}
outputs:
  evaluation: "{{ kept }}"
  report: "{{ run.folder }}/evaluation.md"
  summary:
    uses: content.evaluation_summary
    with: {evaluation: "{{ kept }}", path: "{{ run.folder }}/evaluation.md"}
gives:
  evaluation: "The digest's items held against what the user picked, with the scores."
  report: "The path of evaluation.md, not its text."
  summary: "Lines for a person, each {en, zh}."
  views: "The text of evaluation.md, by that name."
views:
  evaluation.md: {uses: content.evaluation_file, with: {evaluation: "{{ kept }}"}}
results:
  - {title: Evaluation, file: evaluation.md}
