name: add-column
description: Add a column to a dataset, in every repository of its pipeline.
title: "add {{ inputs.dataset }}.{{ inputs.column }}"
key: "{{ inputs.dataset }}.{{ inputs.column | lower }}"
needs_model: true
triggers:
  keywords:
    - >-
      add|adding|new|extra|another|one more|insert|append|introduce|include|create|put|stick
      |extend|enrich|expose|track|record|carry|derive|tack|store|storing|capture|also have|gain
      |lack|additional|need|want|d like|would like|ad|missing|lacks|加|增|添|补|缺|少了|新建|插入
      |想要|带上|再来|多一|多输出|多记|多带|多存|多个|还得|还要|需要|新列|扩
      + column|columns|col|cols|字段|一栏|一列|个列|新列|{snake_case} 列
    - >-
      add|adding|new|extra|another|one more|insert|append|introduce|include|create|put|stick
      |extend|enrich|expose|track|record|carry|derive|tack|store|storing|capture|also have|gain
      |lack|additional|need|want|d like|would like|ad|missing|lacks|加|增|添|补|缺|少了|新建|插入
      |想要|带上|再来|多一|多输出|多记|多带|多存|多个|还得|还要|需要|新列|扩|write|output|give
      + field|fields|attribute|metric|flag|column|{snake_case}|属性|指标|字段|列
      + dataset|table|schema|pipeline|{snake_case}|数据集|表|管道|流水线
    - add field|加列|新增列|新列|新字段
    - >-
      add|append|carry|include|track|storing|enrich|extend|加|新增|补|多带|多存|带上|插入|还得
      |还要
      + dataset|数据集|数据表|宽表|表里
    - >-
      表
      + 加 {name}|加上 {name}|新增 {name}|增加 {name}|补 {name}
  patterns:
    - '\badd\b((?!\b(to|into|in|on)\b).)*?(?P<dataset>{name})\.(?P<column>{name})'
    - '(?P<dataset>{name})\W*([这那][个张])?(data ?set|table|schema|model\b|数据集|数据表|表(?!示)|模型)'
    - '(column|field|attribute|metric|字段|列)\W*(called|named|名?叫做?|名为)\W*(?P<column>{name})'
    - '\b(date|datetime|timestamp|text|json|number) (column|field) (?P<column>{name})'
    - >-
      (?x) (?!((big|small)?int(eger)?|float|double|decimal|numeric|string|varchar|bool(ean)?|nullable)(?a:\b))
      (?P<column>{name}) \W* (col(umn)?\b|(?a:\b)field|attribute|字段|列)
    - >-
      (?x) (\bcolumns?|\bfields?|\battribute|字段|列) \W*
      (?!((big|small)?int(eger)?|float|double|decimal|string|bool(ean)?)(?a:\b)) (?P<column>{name})
    - >-
      (?x) (\badd|\bappend|\binsert|[加补把增][上个]?) \W*
      ((an?|the|new|nullable|(big|small)?int(eger)?|float|double|decimal|numeric|string|bool(ean)?
      |(?-i:[A-Z]\w+Field))\s+)*
      (?P<column>{name})
    # "in" comes last, since "in seconds" names no dataset.
    - '(\b(to|into|on) (the )?((data ?set|table) )?|[给往在为] ?)(?P<dataset>{name}(\.{name})?)'
    - >-
      (?x) \bin\s (the\s)? ((data\s?set|table)\s)?
      (?!((milli|micro)?seconds|ms|minutes|hours|days|cents|dollars|euros|yuan|bytes|percent)\b)
      (?P<dataset>{name})
    - >-
      (?x) (\bof\stype\s|\btype(\sis\s|:\s?)|类型\s?[是为：:]?\s?)
      (?P<type>(?a:[a-z]\w*)(\(\d+(,\s?\d+)?\))?|时间戳|日期时间|日期|文本|数字|数值)
    - >-
      (?x) (\bas\s)? (\btype\s|类型[是为：:]?)?
      (?P<type>(?a:\b((big|small)?int(eger)?|float|double|decimal|numeric|string|varchar|bool(ean)?
      |(?-i:[A-Z]\w+Field))\b) (\(\d+(,\s?\d+)?\))?|整数|整型|浮点[数型]?|字符串|布尔[值型]?|(?<!位)小数)
      (?!\s?(data\s?set|table|数据集|表(?!示))) (\s?类?型)?
    - '\bas (an? )?(?P<type>date|datetime|timestamp|text|json|number)\b'
    - '\b(?P<type>date|datetime|timestamp|text|json|number) (column|field) (called |named )?{name}'
    - '(?P<type>时间戳|日期时间|日期|文本|数字|数值)类?型'
    # A unit and a meaning that stand together are kept together, whichever comes first.
    - >-
      (?x) (?P<meaning>((?<=，)((?![不别要请加型空]|默认|字段|整数|小数)[一-鿿]){2,12}，(?=单位))?
      (单位|表示|含义|意思是|代表|用来|用于|[以按][^，。；,;]{1,6}?(为单位|计)) [^，。；,;]*
      ([，,]\s?(单位|表示|含义|意思是|代表|保留|[以按][^，。；,;]{1,6}?(为单位|计)) [^，。；,;]*)*)
    - >-
      (?x) (\b(meaning|(which|that|it)\s(holds|means|is|counts|stores)|holding|counting)\b:?\s)
      (?P<meaning>[^,;]+?(,\s?(measured\s)?in\s\w+)?)
      (?=\s(to|into)\s(the\s)?\w+(\s(table|data\s?set|model))?\W*$|[,;]|\.?$)
    # A last clause that only names a thing, as in ", the trip length in metres".
    - >-
      (?x) [,:]\s (?![^,;]*\b(is|are|should|must|needs?|type|default|table|data\s?set|model|column|field|same)\b)
      (?P<meaning>(the|how|whether|number\sof)\s[^,;]+?(,\s(measured\s)?in\s\w+)?) (?=\.?$|,\s(please|thank))
    - >-
      (?x) \b(?P<meaning>((measured\s)?in\s|units?(\sis|:)?\s)
      ((milli|micro|nano)?sec(ond)?s|ms|min(ute)?s|hours|days|weeks|months|years|cents|dollars|euros|pounds
      |yuan|usd|eur|gbp|cny|rmb|(kilo|mega|giga)?bytes|[kmg]b|percent|(kilo|centi|milli)?met(re|er)s|[kcm]m
      |miles|(kilo)?grams|kg|pixels|celsius|fahrenheit|utc))\b (?!\s(table|data\s?set|model))
    - '\((?P<meaning>(milli)?seconds|ms|minutes|hours|days|cents|bytes|percent)\)'
    - '[（(](?P<meaning>毫?秒|分钟?|小时|天|[美欧]?元|字节|百分比)[）)]'
  examples:
    - add a column watch_time to the video dataset
    - we need a nullable integer, string or boolean field in the table, with a default
    - wire one more attribute through the schema, transforms, producers and tests
    - 给 video 数据集加一个 watch_time 字段
    - 订单表要多一列，类型是整型，默认为空
    - 扩一下表结构，三个仓库的校验和测试都要同步
inputs:
  dataset: {type: text, ask: "Which dataset?"}
  column: {type: text, ask: "What is the new column called?"}
  type: {type: text, default: "", description: "Its type, if you want to choose it."}
  meaning: {type: text, default: "", description: "What it holds, and in which unit, if the name does not say."}
  source:
    type: text
    required: false
    description: The dataset's source, if it has one. It is read from the registry.
    infer:
      uses: column.find_source
      with:
        settings: "{{ settings }}"
        home: "{{ home }}"
        dataset: "{{ inputs.dataset }}"
        column: "{{ inputs.column }}"
        type: "{{ inputs.type }}"
steps:
  survey:
    uses: column.survey
    with:
      dataset: "{{ inputs.dataset }}"
      column: "{{ inputs.column }}"
      type: "{{ inputs.type }}"
      source: "{{ inputs.source }}"
      roles: [schema, validation, population, testing]
      branch: &branch "gatework/add-{{ inputs.dataset }}-{{ inputs.column }}"
  schema:
    uses: column.edit
    owner: schema
    with:
      work: "{{ survey }}"
      role: schema
      task: "Declare the new column {{ inputs.column }}. {{ inputs.meaning }}"
      feedback: "{{ feedback }}"
  validation:
    uses: column.edit
    owner: validation
    with:
      work: "{{ schema }}"
      role: validation
      task: "Carry the new column {{ inputs.column }} into its table, and validate it. {{ inputs.meaning }}"
      feedback: "{{ feedback }}"
  population:
    uses: column.edit
    owner: population
    with:
      work: "{{ validation }}"
      role: population
      task: "Fill the new column {{ inputs.column }} from the source. {{ inputs.meaning }}"
      feedback: "{{ feedback }}"
  testing:
    uses: column.edit
    owner: testing
    with:
      work: "{{ population }}"
      role: testing
      task: "Test the new column {{ inputs.column }}. {{ inputs.meaning }}"
      feedback: "{{ feedback }}"
  agree:
    uses: column.agree
    with: {work: "{{ testing }}"}
  propose:
    uses: column.propose
    proposes: [git]
    with:
      work: "{{ agree }}"
      branch: *branch
      message: "Add {{ inputs.column }} to {{ inputs.dataset }}"
    on_reject: {back_to: schema, max: 3}
outputs:
  branches: {uses: column.list_branches, with: {run: "{{ run }}"}}
  summary: {uses: column.summarise, with: {run: "{{ run }}"}}
  report: "{{ run.folder }}/report.md"
gives:
  branches: "For each repository: {repository, branch, proposal, state}. Its state is applied if the commit was made."
  summary: "Lines for a person, each {en, zh}."
  report: "The path of report.md, not its text."
  views: "The text of report.md, by that name."
views:
  report.md: {uses: column.report_file, with: {run: "{{ run }}", work: "{{ agree }}"}}
results:
  - {title: Report, file: report.md}
