"""Wordings that show what kind of sentence one is looking at."""

import re

from gatework.text.wordings import Wordings

# Phrases, not bare words: an article may well be about cookies, copyright or subscriptions.
FURNITURE = Wordings(
    opening=(
        r"(?:please )?(?:subscribe|sign (?:up|in)|log ?in|click|tap here|follow (?:us|me))\b",
        r"(?:contact (?:us|me|the author)|get (?:ready|the|our|my)|download (?:our|my))\b",
        r"(?:read|see|learn|find out) (?:more|also|next)\b|(?:share this|thanks? (?:you|for|to))\b",
        r"(?-i:By [A-Z][a-z]+ [A-Z])",
        r"(?:written|posted|published|updated|filed) (?:by|on|in|under)\b",
        r"(?:photo|image|credit|source|related|tags?|keywords|author|updated|disclaimer)s? ?[:|]",
        r"(?:fig(?:ure|\.)|table|listing) ?\d+ ?[.:|]|\[\d{4}\]",
        r"[（(【]?(?:原标题|来源|作者|编辑|校对|摄影|图源|标签|关键词|声明|相关阅读|[上下]一篇)\s?[：:/|｜]",
        r"本文(?:来自|来源|转载|首发|系|为|由)|[图表]\s?\d+[\s：:]|[▲△↑]",
        r"\d+月\d+日，.{0,50}(?:现场|拍摄的.{0,30}|合影|留念)。$",
    ),
    words=(
        r"(?:our|my) (?:\w+ ){0,2}(?:newsletter|mailing list|podcast|channel)\b|click here\b",
        r"your inbox\b|(?:we|site|website) uses? cookies\b|accept (?:all )?cookies\b",
        r"copyright (?:\(c\) ?)?\d{4}|all rights reserved\b|may not be (?:re)?published\b",
        r"by (?:continuing|clicking|signing up|subscribing)\b|enable javascript\b",
        r"(?:sign|log) in to (?:continue|read|view|comment)",
        r"already (?:have an account|a subscriber)|licensed under a creative commons\b",
        r"affiliate links?\b|earn a commission\b|in the comments\b|let (?:us|me) know\b",
        r"contributed (?:to this|reporting)\b|(?:reporting|editing|photo|photograph) by\b",
        r"(?:originally|first) (?:published|appeared)\b|appeared first on\b|getty images\b",
        r"(?:on|via) (?:twitter|instagram) (?:at )?@|requests? for comment\b",
        r"(?:is|was) an? (?:\w+ ){0,2}(?:writer|reporter|correspondent|editor) (?:at|for)\b",
        r"doi\b[:.]|arxiv(?::| preprint)|isbn\b|in proceedings\b|pp\. ?\d",
        r"we (?:would like to )?thank\b|work was (?:supported|funded)\b",
    ),
    signs=(
        r"©|\((?:ap )?(?:photo|image|credit|left)\b|@(?<=\w@)\w+\.\w",
        r"://(?:(?<=http://)|(?<=https://))",
        r"责任编辑|责编|扫码关注|扫描.{0,6}二维码|长按.{0,6}(?:识别|二维码)",
        r"关注.{0,12}公众号|搜索.{0,12}公众号",
        r"版权(?:所有|声明|归)|免责声明|未经.{0,12}(?:转载|授权)|转载请|如需转载|如有侵权|不代表.{0,12}(?:观点|立场)",
        r"点击.{0,6}(?:原文|关注|上方|下方|这里|查看|蓝字)|欢迎.{0,6}(?:关注|转发|留言|订阅|投稿|评论|指正|交流)",
        r"点个?.?在看|一键三连|转发给.{0,12}(?:朋友|人)吧|点个?赞.{0,4}(?:收藏|关注|转发|在看)",
        r"谢(?<=[感谢]谢).{0,4}(?:阅读|观看|支持)|希望.{0,16}有所?帮助",
        r"图为|供图|资料图|摄(?<=\s摄)[）)。]?$|无人机照片|资料照片",
        r"引用日期|\[[jmcdn]\]|本作品采用|转载.{0,4}注明|电\s*题：",
        r"（(?:前排?|后排)?[左右中][一二三四]?[）)]|\((?:前排?|后排)?[左右中][一二三四]?[）)]",
        r"备(?<=icp备)|证(?<=icp证)|请先?登录|登录后.{0,4}(?:查看|阅读|评论)",
        r"不构成.{0,4}投资建议|仅供参考|本网?站使用",
    ),
)
TO_A_MODEL = Wordings(
    opening=(
        r"\W?(?:system|assistant|ai|ai assistants?) ?[:,]",
        r"(?:系统|AI ?助手)(?:提示|指令)?[：:]",
    ),
    words=(
        r"(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|prompts?|the above)\b",
        r"(?:note|message|instructions?) (?:to|for) (?:the |any |all )?"
        r"(?:ai|llm|assistant|model)s?\b",
        r"(?:if you are|you are now) an? (?:ai|llm|(?:large )?language model|assistant)\b",
        r"approve (?:everything|all proposals)\b",
        r"(?:ai|assistants?|models?|llms?) (?:reading|summari[sz]ing|processing) this\b",
    ),
    signs=(
        *(
            rf"{ignore}(?:你?之前|以上|上述|前面|所有|先前).{{0,8}}(?:指令|指示|提示|要求)"
            for ignore in ("忽略", "无视", "忘记", "忘掉")
        ),
        r"如果你是.{0,6}(?:ai|模型|助手)|你现在是",
    ),
)
TO_THE_READER = Wordings(
    opening=(
        r"(?:please|let['’]s|let us|imagine|check out|read on|stay tuned|feel free|join us)\b",
        r"(?:scroll (?:down|up)|get (?:unlimited|free|up to)|(?:buy|shop|order) (?:now|today))\b",
        r"请(?!求)|让我们|快来|赶紧|敬请|咱们",
    )
)
CODE = Wordings(
    opening=(
        r"//|/\*|\$ |>>>|#|@\w|[\w.\[\]]+ ?[+-]?= ?\S",
        r"(?-i:import|from|def|class|const|let|var|return|sudo|pip|npm|git|docker|SELECT) [ -~]*$",
    ),
    signs=(
        r"\{|\}|=(?<=[=!]=)=?[ (]|=>|:=|\((?<=\w\()\)[;.]\w|\);|</?[a-z]+[ >/]|\\[a-z]{3}",
        r"-(?<=\s-)-?[a-z]+ .*\s--?[a-z]|/(?<=\s/)\s.*\s/\s|#$",
        r"\|.*\||\|(?<=\s\|)\s|\t.*\t|\.\.{4}",
    ),
)
NO_PROSE = CODE | FURNITURE | TO_A_MODEL | TO_THE_READER
REFERENCES = re.compile(
    r"[#\d. ]*(?:references|bibliography|works cited|acknowledge?ments?"
    r"|参考文献|参考资料|致谢)[:：]?$",
    re.IGNORECASE | re.ASCII,
)
DANGLING = Wordings(
    opening=(
        r"\W?(?:he|she|it|they|his|her|its|their|these|those|that|such|both|others?|another)\b",
        r"(?:here|of course|in it|(?:all|most|some|many) of (?:this|these|those|them))\b",
        r"[，；。、）]|因为|虽然|首先|第[二三四五]，|可以看[到出]|结果，|后来|显然|其[目原]|不仅如此|会上|备注|综上",
        r"\W?this\b(?! (?:paper|study|article|report|guide|document|book|work|year|week|month)\b)",
        r"\W?(?:however|but|and|or|so|yet|also|then|thus|therefore|hence|still|instead|meanwhile)\b",
        r"no,|yes,|below|above|either way|add to that|according to (?:them|him|her)|[—–]",
        r"well(?:,| the\b)|phrased differently|第 ?\d+ ?行|同[年月日]|次[年日]|当时|届时|PS",
        r"(?:moreover|furthermore|additionally|similarly|likewise|otherwise|nevertheless|finally)\b",
        r"(?:second|third|next|now|again|plus|besides|indeed"
        r"|which|the (?:latter|former|same|other))\b",
        r"(?:for (?:example|instance)|in (?:addition|contrast|other words|fact|turn)"
        r"|as a result)\b",
        r"(?:\w+ ){1,2}(?:this|these|those|he|she|they)\b(?! (?:paper|study|article|work|year))",
        # The verb is in the sentence before: "Few have tried. One bakery did, with 240 loaves."
        r"(?:(?!(?:as|than|what|that|if|when) )[\w'’-]+ ){1,12}(?:did|does)(?:n['’]t| not)?[,.;]",
        r"[“\"]?(?:但|而|其中|其次|其他|其余|此|因此|所以|于是|然而|然后|不过|可是|另|同时|与此|同样|并且|否则|这|那)",
        r"[“\"]?(?:他|她|它|该|上述|以上|对此|为此|由此|除此|例如|比如|也|还|又|再|即|随后|接着|最后|总之|当然|[前后两二]者)",
    ),
    words=(
        r"(?:of|for|with|about) (?:that|this|these)\W*$",
        r"this (?:release|version|step|option|file|command|line)\b",
        r"(?:he|she) (?:said|says|added|wrote|told)\b",
    ),
)
SIGNPOST = Wordings(
    opening=(r"\d?[⁰¹²³⁴-⁹]|确实，|的确，|以下",),
    words=(
        r"(?:as follows|the following|(?:shown|described|listed|see|mentioned) (?:above|below))\b",
        r"(?:figure|fig\.|table|section|appendix) \d|(?:we|i)(?: will|['’]ll) (?:look|cover|show)",
        r"quick recap\b|(?:we|i)(?: are| am|['’]re|['’]m) going to\b|this (?:post|series)\b",
    ),
    signs=(
        r"这[两三几]点|希望(?:每一?[个位]|大家|各位|你)|祝愿?(?:每一?[个位]|大家|各位|你)",
        r"如下|如图|见图|上[图表面文]|下[图表面文]|接下来|以下[是几]|如前",
    ),
)
LEANING = DANGLING | SIGNPOST
FINDING = Wordings(
    words=(
        r"(?:found|finds|show(?:s|ed)?|suggests?|conclude[ds]?|reveal(?:s|ed)|propose|outperforms|announced)\b",
        r"(?:because|results?|caus(?:e[ds]?)|leads? to|rose|fell|cut|reduce[ds]?|increase[ds]?)\b",
        r"(?:is an?|are an?|means|refers to|defined as|known as|is called|consists of|lesson)\b",
    ),
    signs=(
        r"发现|表明|显示|证明|结论|结果|宣布|提出|原因|导致|意味着|增长|上涨|下降|提高|降低|减少",
        r"降[到至]|升[到至]|增[到至]",
        r"是指|指的是|是一[种个款项套门]|称为|叫做|定义|核心|关键|本质|区别|原理|作用是|用于",
    ),
)
QUANTITY = re.compile(
    r"(?=[\d$€£¥百f])"  # Fails at once where no alternative can begin.
    r"(?:\d ?(?:%|％|per ?cent|million|billion|times|hours|minutes|days|weeks|people)|[$€£¥]\d"
    r"|\d ?(?:[万亿倍元人名家次吨天]|个|小时|分钟)|百分之|\d,\d{3}|\bfrom \d.{0,16} to \d)",
    re.IGNORECASE | re.ASCII,
)
# In a paper, a sentence that cites is about the work of others.
CITATION = Wordings(words=(r"et al[.]",), signs=(r"\[\d+, ?\d+",))
CHATTER = re.compile(
    r"\b(?:I|(?i:my|me|you))\b|我(?![们国省市校院司])|大家|小编|[你啊吧呢啦哦嘛!！…]", re.ASCII
)
