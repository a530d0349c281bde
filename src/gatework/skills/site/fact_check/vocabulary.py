"""The English and Chinese words that the rules know. Entries are set apart by commas."""


def _listed(text: str) -> frozenset[str]:
    return frozenset(" ".join(entry.split()) for entry in text.split(","))


# A label names the kind of what follows, so it may be joined only to a fact of that kind.
SECTIONS = {
    "work": _listed("""experience, work experience, professional experience, employment, career,
        work history, roles, 工作经历, 工作经验, 职业经历, 经历, 履历, 工作"""),
    "project": _listed("projects, project, case studies, 项目, 项目经历, 项目经验, 作品"),
    "education": _listed("education, studies, courses, 教育, 教育经历, 教育背景, 学历, 课程"),
    "volunteer": _listed("volunteer, volunteering, community, 志愿经历, 志愿服务, 志愿活动"),
    "award": _listed("""awards, honours, honors, recognition, certificates, certifications,
        奖项, 荣誉, 获奖, 获奖经历, 荣誉奖项, 获奖情况, 证书"""),
    "publication": _listed("publications, papers, writing, talks, 论文, 发表, 著作, 出版物"),
    "skills": _listed("skills, technical skills, toolkit, languages, 技能, 专业技能, 语言"),
    "other": _listed("other, interests, references, activities, 其他, 兴趣, 兴趣爱好"),
}
PLAIN = _listed("""
    home, about, about me, profile, summary, overview, introduction, intro, contact, contacts,
    contact me, get in touch, say hello, menu, navigation, main navigation, index, contents,
    sections, skip to content, skip to main content, back to top, top, next, previous, open, close,
    more, details, read more, print, email, e-mail, mail, phone, address, location, city, website,
    link, links, resume, résumé, cv, curriculum vitae, portfolio, personal website, highlights,
    timeline, at a glance, role, period, dates, organisation, organization, tools, stack, all,
    technologies, hello, hi, i am, i'm, portrait, photo, picture, image, screenshot, elsewhere,
    首页, 关于, 关于我, 简介, 个人简介, 概览, 概述, 联系, 联系我, 联系方式, 菜单, 导航, 主导航,
    目录, 索引, 跳到正文, 跳至正文, 跳到主要内容, 跳转到正文, 返回顶部, 回到顶部, 上一个, 下一个,
    展开, 收起, 关闭, 更多, 详情, 打印, 邮箱, 电子邮件, 邮件, 电话, 地址, 地点, 城市, 网站, 链接,
    简历, 作品集, 个人网站, 个人主页, 亮点, 时间线, 职位, 时间, 工具, 技术栈, 全部, 你好, 我是,
    照片, 头像, 图片, 截图""")
# A heading of the builder's own is made of these. A list of what is allowed cannot miss a boast.
NEUTRAL = _listed("""
    a, an, the, and, or, of, to, in, on, for, by, with, my, me, i, i've, what, where, how, who,
    have, do, did, things, some, few, this, page, site, here, so far, selected, featured, recent,
    earlier, work, works, worked, built, build, made, make, studied, learned, use, been, story,
    path, journey, background, chapter, notes, practice, craft, view, see, show, hide, read, visit,
    explore, browse, scroll, down, back, go, jump, skip, start, continue, less, copy, copied, send,
    write, reach, find, let's, talk, connect, toggle, switch, theme, dark, light, mode, filter,
    main, primary, content, section, footer, pause, play, motion, download, numbers, beyond,
    我, 的, 与, 和, 及, 一些, 精选, 近期, 早期, 做过, 做, 什么, 事, 故事, 足迹, 历程, 轨迹, 之路,
    背景, 求学, 学习, 实践, 查看, 浏览, 了解, 阅读, 访问, 向下, 返回, 继续, 复制, 已复制, 发送,
    写信, 给, 聊聊, 保持, 切换, 主题, 深色, 浅色, 模式, 筛选, 页面, 本页, 正文, 个人, 暂停, 下载""")
BOASTS = _listed("""
    award, winning, expert, senior, lead, leader, leading, best, top, first, world, proven,
    renowned, certified, master, chief, principal, founder, years, 资深, 专家, 高级, 顶尖, 领先,
    一流, 卓越, 精通, 首席, 第一, 多年, 创始""")
# A cut that leaves one of these behind says more than the fact does.
QUALIFIERS = _listed("""
    no, not, never, without, t, cannot, failed, unsuccessful, declined, rejected, nor, non,
    helped, helping, help, assisted, assisting, supported, contributed, contributing, participated,
    co, jointly, part, member, team that, team which, partly, partially, about, around, nearly,
    almost, approximately, roughly, up to, under, less than, estimated, projected, expected,
    planned, plan to, planning to, proposed, aim, aimed, aiming, goal, target, seeking, aspiring,
    if, may, might, could, would, pending, in progress, submitted, unfinished, incomplete, expired,
    intern, internship, junior, assistant, associate, deputy, vice, acting, trainee, former,
    candidate, student, finalist, nominated, nominee, shortlisted, runner, basic, basics, beginner,
    elementary, familiar, exposure, prototype, simulated, ~, ≈, <,
    不, 未, 没, 无, 非, 参与, 协助, 配合, 辅助, 共同, 联合, 部分, 约, 近, 左右, 最多, 最高, 预计,
    计划, 拟, 目标, 意向, 在读, 肄业, 在投, 实习, 助理, 副, 初级, 候选, 入围, 提名, 了解, 入门,
    初步, 模拟""")
AFTERTHOUGHTS = _listed("""but, though, although, not, expected, pending, in progress, under,
    submitted, unfinished, 但, 未, 预计, 在读, 肄业, 在投""")

# What any job description says, whatever the job.
JOB_WORDS = _listed("""
    a, an, the, and, or, of, to, in, on, at, as, by, for, from, with, is, are, be, has, have, you,
    your, we, our, will, must, should, can, that, this, such, like, including, least, more, other,
    one, two, three, five, year, years, experience, experienced, knowledge, ability, able, skill,
    skills, strong, solid, deep, good, excellent, proven, proficient, proficiency, familiar,
    familiarity, understanding, required, preferred, plus, bonus, nice, hands, work, working,
    using, use, build, building, built, design, designing, develop, developing, development,
    running, team, teams, system, systems, tools, related, relevant, equivalent, professional,
    background, degree, production, project, projects, e, g, etc,
    熟悉, 熟练, 掌握, 精通, 了解, 具备, 具有, 拥有, 以上, 经验, 能力, 优先, 相关, 工作, 使用, 良好,
    优秀, 扎实, 能够, 负责, 要求, 至少, 加分, 项目, 开发, 设计, 团队, 技术, 系统, 以及, 深入, 理解,
    的, 和, 与, 或, 及, 等, 者, 有, 年""")
# Every site's source holds these, so they count only where a visitor reads them.
WEB_WORDS = _listed("""html, html5, css, css3, javascript, js, svg, json, dom, web, aria, http,
    https, url, ui, api, grid, flexbox, mobile, responsive, accessibility, wcag, chrome, safari,
    ios, windows, canvas, animation, content, container, navigation, performance""")
