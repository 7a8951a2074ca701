"""Chinese, simplified and traditional. `en.py` says what each constant means."""
# ruff: noqa: E501 - a phrase and its translation read best on one line

# The language itself

NAMES = "chinese 中文 汉语 简体中文 繁體中文 cn"
SCRIPT = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# Like STOPWORDS, for a script without spaces.
STOP_CHARACTERS = "的了是在和与及或也都而并且被把对于为以之其该这那有个等中就又所着过由从到将"

# The role of a sentence

CONNECTIVE = "但是?|而且?|然而|不[过過]|同[时時]|另外|所以|[随隨][后後]|在|[对對][于於]?|由[于於]"
POINTS_BACK = (
    "它|她|他(?!人)|其(?![实實他它次])|[该該](?!怎|如何)|[这這](?!篇|[里裡])|那(?![么麼])|此(?!外)|上述|前述|以上|前者|[后後]者|[两兩二]者"
    "|因此|[为為]此|否[则則]|例如|比如"
)
WARNING_LABEL = "警告|警示|注意(?:事[项項])?|小心|危[险險]|重要(?:提示|提醒)?"
WARNING = (
    "[请請]注意|^注意(?!力)|不可逆|不可恢[复復]|[无無]法(?:恢[复復]|撤[销銷回])|切勿|[请請]勿|切[记記]|[严嚴]禁|千[万萬](?:不要|[别別])"
    "|(?:^|[，。；：请請])(?:不要(?![紧緊])|禁止)|[务務]必|[谨謹]慎(?:操作|使用)|慎用|永久[删刪]除|(?:数据|數據|資料)[将將会會]*[丢丟遺]失"
)
STARTER_DOMAIN = "来自已收录来源的一般知识。"
STARTER_TAGS = "人物 组织 地点 基础设施 技术 科学 历史 社会 文化"
STARTER_SECTIONS = "概述|历史|原理|相同点|不同点"
PROCEDURE = "步[骤驟]|操作|手[册冊]|安[装裝]|部署|回[滚滾]|排查"
ENUMERATION = "(?:包[括含]|选项)[:：]$"
DATE_LABEL = "(?:发布)?(?:日期|时间)"
STEP_HEADING = r"步[骤驟] ?[\d一二三四五六七八九十]+|第 ?[\d一二三四五六七八九十]+ ?步"
POINTER = "[详詳参參另][见見]"
ALSO_CALLED = "[称稱名叫即]"
FIGURE_CHANGE = "上调|下调|[涨增降升减][加长少低]?[至到]|改为|调整为|现为|目前|截至"
WITHDRAWAL = "下[线線]|[废廢弃棄]用|[废廢]弃|停用|移除|[更改]名|替[换換]|[迁遷]移|不再"
ROLE_HOLDER = "(?:负责人|经理|主管|所有者|主席|维护者|主库)[是为] ?"

# Conflicts and namesakes

TURNING_WORD = "[从被或将]"
MOVING_FIGURE = "票价|价格|收费|人口|员工|用户|版本|收入|设置|配置|参数|上限|阈值|超时"
HAPPENS_ONCE = (
    "(?<![重扩改])建[于成造立]|[始兴修]建|成立|创[立办建]|[竣完]工|落成|通车|下水|出生|生于|[去逝]世|发明|出版|首次"
)
HAPPENS_AGAIN = (
    "[维检整大抢翻重]修|修[缮复理订]|[重扩改]建|翻新|粉刷|[检视巡][查察]|清淤|疏浚|洪[水灾]|被淹|[访出]访|访问|参[加观赛]|举[办行]"
    "|获得|夺[得冠]|赢得|当选|发生|遭[受遇到]|停[运航电]|升级|更[新换]|演出|喷发|再次"
)
RANKED = "[名位大高长]"
AFTER_LABEL = " ?[号號期]"
UNNAMED_SUBJECT = "[它他她]|该(..)"
BIRTH = (
    r"[(（][^()（）]{0,60}?(\d{4})[^()（）\d]{0,2}(?:\d\d?月(?:\d\d?日)?)? ?[-–—－~～]"
    r"|生于 ?(\d{4})|(\d{4}) ?年[\d月日]{0,6}出?生[于在，。]"
)
CALLINGS = {
    "arts": "演员 歌手 作家 诗人 画家 导演 音乐家 作曲家 记者",
    "sport": "运动员 球员 棋手",
    "learning": "学家 工程师 发明家 建筑师 医生",
    "rule": "政治家 政治人物 官员 外交官 律师 皇帝",
    "church": "主教 牧师 僧人",
    "arms": "军人 将领 飞行员",
    "trade": "商人 企业家 银行家",
}
CLASSES = {
    "place": """城市 市 镇 村 县 省 州 区 岛 河 江 湖 山 山脉 谷 湾 海 雨林 盆地 平原 港 公园 路 桥 大桥 塔 灯塔
    磨坊 闸 水闸 坝 水库 运河 码头 站 车站 机场 宫 寺 河口 体育场 水厂 电站 广场 帝国 王国 共和国 王朝""",
    "organisation": """公司 集团 乐队 队 党 大学 学院 学校 研究所 研究院 委员会 合作社 协会 学会 博物馆 图书馆 银行 教会 联盟
    议会 法院 组织""",
    "vessel": "渡轮 渡船 船 舰 飞机 汽车",
    "substance": "金属 元素 矿物 化合物 气体 药物",
    "film": "电影",
    "book": "小说",
    "periodical": "报纸 杂志",
    "music": "专辑 歌曲",
    "software": "软件 语言 框架 数据库",
    "creature": "动物 鸟 鱼 蛇 植物 水果",
    "star": "行星 恒星 卫星",
}

# Subjects

IS_A = " ?是"
POSSESSIVE = "的"
COMPARISON_TITLE = ("与", "对比")
VERSUS = "(?:对比|比较)?(.+?)[与和及](.+?)(?:的|之)?(?:对比|比较|区别|异同)"
TITLE_FRAME = "^(?:关于|什么是|浅谈)|(?:是什么)?？$|是什么$"
NUMBERING = "[一二三四五六七八九十]+、|第.{1,3}[章节] ?"
RUNBOOK = "手[册冊]|[预預]案|步[骤驟]|操作[规規]程"
FIRST_OR_SECOND_PERSON = "(?<!自)我(?!国)|(?<!迷)[你您]"
ASIDE = "(?:(?:(?:，[^，。是]{0,8})?(?:又名|又称|也称|亦称|简称|俗称|称为|全称)[^，。]{1,40})+，|，(?=是))"
DEFINES = " ?也?(?:是指|指的是|[是为]一[种个类座条家名位项门款部艘片所台套]|[是为](?=位于))"
PREDICATE = (
    " ?[也还都就则]?(?:是|成?为|位于|[始修]?建于|成立|于|在|有(?!限)|共有|全长|[高长宽](?=[约达\\d])|每|由|将|已|曾|不|可以|能够|支持|提供|采用|使用|通过"
    "|发布|推出|提出|宣布|认为|表示|负责|的(?=[^，。]{1,24}[是为]))"
)
ALIAS = r"(?:又名|又称|也称|亦称|简称|俗称|全称)(?:为|作)?“?([\w·]{2,12}?)”?(?=[，、）)或]|$)"
DEFINES_A_KIND = "[^，。]{1,40}是(?:一种|一类|指)"
ABSTRACT_ENDING = "(?<!大)[论法学率性术化]"
DOCUMENT_NOUNS = """笔记 报告 纪要 记录 日志 手册 指南 简介 介绍 概述 概况 说明 通知 公告 教程 须知 简史 小史 综述 总结 调查 札记 复盘 大纲
入门 杂谈 汇总 要点 调研 提纲 解析 解读 详解 摘要"""
GENERIC_WORDS = """第 一 二 三 四 五 六 七 八 九 十 章 节 步 篇 条 例 图 表 与 和 及 阶段 方案 主要 基本 相关 其他 常见 总体 具体 使用 研究
实验 工作 技术 项目 注意 参考 未来 发展 核心 关键 快速 概要 引言 前言 背景 历史 沿革 结论 结语 小结 讨论 结果 方法 目录 文献 资料 事项 问题 内容
特点 原理 原因 目的 目标 步骤 流程 安装 配置 用法 示例 例子 定义 概念 意义 影响 作用 优点 缺点 现状 展望 致谢 附录 情况 开始 数据 信息 部分
方面 结构 功能 时间 地点 名称 人们 东西 国家 城市 地区 政府 公司 大学 世界 学校 系统 答案 标题 正文 本文 论文 模型 团队 架构
设计 思路 分析"""
DEFINABLE = "时间 历史 信息 数据 城市 国家 政府 大学"
PROMOTION = "^大家好|欢迎.{0,4}(?:关注|点赞|转发)|关注.{0,8}公众号|点个.?(?:赞|在看)"
METADATA_LABEL = (
    "来源|出处|作者|编辑|(?:原文|论文|项目|代码)(?:链接|地址|标题|主页)?|链接|标题|标签|日期|发布(?:时间|日期)?"
)
APPARATUS = "参考(?:文献|资料|链接)?|目录|来源|作者|致谢|(?:相关|外部)链接|延伸阅读|[参另]见"

# Memory

MEMORY_COMMAND = "编译|編譯"
MEMORY_PREAMBLE = r"请?(?:记住|記住)\s*[:：，,]\s*"
ASKS_TO_REMEMBER = "(?:另外，?)?请?记住"
MEMORY_CATEGORIES = {
    "lesson": "根本原因|根因|原因是|教训|踩坑|踩过|解决办法是",
    "preference": "喜欢|偏好|习惯|讨厌|叫我",
    "convention": "总是|始终|一律|必须|务必|禁止|严禁|不要|不得|不许|不准|别再|(?:^|[，。；]|千万|也)别(?![的人名])|以后|今后|规范|约定|统一用|统一使用",
    "decision": "决定|商定",
}
PASSING_REMARK = r"暂时|这次|不要紧|[吗呢]\W*$|[这那][样么]做[了吧]?\W*$"
REPLACES = "(?:取代|替代|代替|替换)了?"
THE_OLD_ONE = "(?:之前|以前|原来|原先|旧)的?(?:说法|规则|规定|记录|内容|流程|那条)?"
_DONE = "了(?![^，。；]*(?:要|就|必须|记得))"  # Where one of these follows, it opens a condition.
CHANGE = (
    "现在(?!就|先)|如今|不再|别再|不要再|(?:改|换|换回|变|调|调整|变更|升级|降级|缩短|延长|更新)(?:成|为|到|用|由|走|在|叫|至)|"
    "(?:迁|迁移|搬|挪|切|切换|转|移|降|升|提|提高|提前|推迟|涨|放宽|收紧)(?:到|至|去)|(?:改|换人?|退|停|废|弃用|下线|取消|离职|作废)"
    f"{_DONE}|接手|不[用走续].{{1,20}}了"
)
HENCEFORTH = "以后|今后|往后|从.{1,6}(?:起|开始)|即日起|新的"
EVENT = f"(?<![为除]){_DONE}(?!解)|吧|还是|已经|取消|[改换]名?[叫回]"
NOW = "现在"
WE = "我们|咱们|团队|公司|已经|不再"
ADDITION = "也(?:可以|能|支持|用|要|开始)|还(?:可以|能|支持|要)|另外|新增|又多"
WHAT_IS_OVER = (
    "(?<=从)[^，。；]{1,30}?(?=[改换迁搬挪切转移降升调变提涨]|到)|(?:(?<=不再)|(?<=别再)|(?<=不要再)|(?<=不[用走])|(?<=取代)|(?<=弃用))[^，。；]{1,20}"
    "|[^，。；]{1,30}?(?=(?:已经?)?(?:退|停|废|弃用|下线|离职|作废|不用)了)"
)
PROHIBITION = "不要|不能|不得|不许|不准|不用|禁止|严禁|(?<![分区级类识性特告个])别(?![的人名])"
VALUES = {
    "day": "(?:周|星期|礼拜)[一二三四五六日天]",
    "time": r"[\d一二两三四五六七八九十]{1,3} ?点",
    "figure": "[一二两三四五六七八九十百]+(?=[天次人位]|个[人月空]|小时|分钟)",
}
VAGUE_WORDS = """使用 需要 喜欢 不要 以后 我们 你们 他们 一下 一个 这个 那个 这些 什么 怎么 怎样 如何 可以 应该 能不能 是不是 有没有
帮我 帮忙 给我 现在 已经 一律 统一 必须 所有 全部 时候 问题 东西 事情 项目 团队 代码 今天 明天 上周 下周 还是 或者 但是 因为 所以 如果
封装 改成 改为 改用 换成 不再 别再 哪里 哪个 哪些 多少 直接 知道 告诉 我 你 吗 呢 吧 啊 用 要 不 别 请 给 把 走 哪"""
ASKS_FOR_ALL = {
    "preference": "(?:列出|列一下)?(?:我|我们|用户)(?:的|都?有哪些|都?有什么)(?:偏好|喜好|习惯)|我喜欢什么",
    "convention": "(?:列出|列一下)?(?:我|我们|团队|项目)(?:的|都?有哪些|都?有什么)(?:约定|规范|规则|规矩)",
    "decision": "(?:列出|列一下)?我们(?:的|做过哪些|做过什么|有哪些)决定",
    "lesson": "(?:列出|列一下)?(?:我|我们)(?:的|有哪些|有什么)(?:经验)?教训|踩过哪些坑",
}
SPEAKERS = {"user": "用户 我", "assistant": "助手", "system": "系统 工具"}

# Web pages and documents

PAYWALL = "(?:登[录錄入]|订阅|訂閱|付费|开通会员)后?.{0,6}(?:继续阅读|繼續閱讀|(?:阅读|查看)全文)"
WALL_PHRASES = {
    "a login wall": "[请請]先?登[录錄入]|登[录錄入][后後].{0,4}(?:查看|继续|繼續|访问|阅读)|忘[记記]密[码碼]",
    "a bot check": "[请請]完成.{0,6}[验驗][证證]|[请請][输輸]入[验驗][证證][码碼]|拖动.{0,4}滑块|环境异常|访问过于频繁|您是真人",
    "a page that needs a browser": r"[请請需].{0,4}(?:启用|开启|啟用|開啟) ?javascript|^(?:正在)?加载中?\W*$",
    "an error page": "(?:[页頁]面|网页|網頁|文章|内容).{0,6}(?:不存在|未找到|已被.{0,3}[删刪]除)|找不到.{0,4}[页頁]面|请稍后[再重]试"
    "|^(?:系统|网站)(?:正在)?(?:升级)?维护",
}
WALL_TITLES = {
    "a login wall": "(?:用户)?登[录錄入]",
    "a bot check": "安全[验驗][证證]|请稍候",
    "an error page": "[页頁]面不存在|出错了",
}
STAMP_LABEL = "(?:本页面?|页面)?(?:最后|最近)?(?:更新|修改|修订|生成|访问|当前)(?:时间|日期|于)?"
MOMENT = "[年月日时分秒钟小天前]|星期.|刚刚"
PRECISE_MOMENT = r"\d年\d\d?月\d|前"
ADVERT_LABEL = "广告|廣告|推广|赞助"
PAGE_NOISE = r"(?:阅读|浏览|点击)(?:量|数|次数)?[:： ]+[\d,]+|\d+ ?(?:秒|分钟|小时|天)前"
FIGURE = "[图圖]"
CAPTION = "[图圖表]"
FIRST_PERSON = "我(?![们們国國])"
WROTE = r"在 ?(.+?) ?[写寫]道[:：]|(.+?) ?[于於] ?(\d.+?) ?[写寫]道[:：]"
MAIL_HEADERS = {"sender": "发件人|寄件者", "date": "发送时间|日期|时间|寄件日期", "other": "收件[人者]|抄送|主[题旨]"}
BEFORE_PAGE_NUMBER = r"第\W*"
AFTER_PAGE_NUMBER = r"\W*[页頁]"
BYLINE = "^(?:作者|文|记者)[:：/]|^(?:责任)?编辑.*"

# Search and questions

SYNONYMS = """价格/费用/成本/收费/钱 开始/起初/最初/最早/起源 建造/修建/建成 购买/买 人口/居民 喜欢/偏好 修复/修理/解决 错误/故障/失败/出错
删除/删掉/移除/清除 修改/改/更改/编辑/替换/纠正 停止/终止/关闭 保存/存放/存储/储存/放 检查/测试/验证/评估 允许/许可/权限 选择/选/适合
迁移/搬/转移/导入 换/切换/更换 连接/接入/集成/对接 危险/风险/威胁/安全 限制/上限/最多 撤销/回滚/恢复 更新/升级 安装/装/部署 运行/跑/执行
电脑/机器 聊天/对话/会话 查找/找/搜索/检索 定时/定期/调度 公司/企业 用户/客户 孩子/儿童 医生/大夫 疾病/病 电影/影片 照片/图片
旅行/旅游 目标/目的 优点/优势/好处 缺点/局限/不足/代价 规则/规定/政策 部分/组成/构成 区别/差异/分歧
目录/路径/位置/文件夹 自带/内置 作者/创始人/开发者 聊天/消息 软件/应用/平台 以前/过去/历史 提示词/prompt 设置/配置 支持/兼容"""
EVERYDAY_WORDS = """东西 事情 事儿 活儿 方式 方法 办法 方面 情况 地方 时候 意思 问题 样子 内容 作用 用处 措施 有人 别人 大家 知道 觉得 认为
可以 能够 应该 必须 一共 需要 想要 希望 进行 出现 提到 操作 使用 一样 区别 差别 不同 差不多 一直 一般 一个 一条 一些 一下 每天 已经 还是 还有 而且 非常 比较 到底 究竟 具体 大概 主要 分别 全部 所有 列出
名字 名称 类型 种类 特点 出来 下来 起来 过来 上去 以前 之前 之后 不该 应当 以后 现在 马上 没有 不是 是不是 有没有 能不能 会不会 想 要 能 会 让 给 做 搞 弄 干 说 叫 用 里 上 下 来 去 不 没 啥 咋"""
ASKING = (
    "(?:是|用[来來]|是用[来來])?(?:[干幹做](?:嘛|啥|什[么麼]))用?的|[干幹]嘛|[为為][啥何]|咋[样樣办辦]?|啥(?:意思|[时時][候间間])?|一共|[总總]共"
    "|请问|請問|告诉我|告訴我|为什么|為什麼|什[么麼][时時][候间間]|什么样|什麼樣|什么|什麼|怎么样|怎麼樣|怎么|怎麼|怎样|怎樣|如何|多少|多久"
    "|哪一?[个個些里裡儿种種位年天]?|何[时時]|是否|[谁誰吗嗎呢几幾]"
)
REQUEST = "[请請]?(?:介[绍紹]|解[释釋]|总结|總結|[说說讲講列])一下|列[出举舉]"
REFERS_BACK = (
    r"^\W*(?:那[么麼]?|[还還]有|然[后後]|所以)|(?<!其)[它他她][们們]?|[这這那][个個些样樣么麼篇种種]|其中|呢\W*$"
)
ASKS_FOR = {
    "date": "哪一?[年天]|何[时時]|(?:什[么麼]|啥)[时時][候间間]",
    "amount": "多少|多[长長高大久远遠宽寬深]|[几幾]",
    "list": "哪些|哪[几幾]|列[出举舉]|所有|全部",
    "steps": "(?<![为為])怎[么麼样樣](?![样樣])|咋(?![样樣])|如何|步[骤驟]|流程",
    "reason": "[为為](?:什[么麼]|何|啥)|[干幹]嘛(?![的用])|原因",
    "comparison": "[区區差][别別]|差[异異]|不同|不一[样樣]|[对對]比|比[较較]|相比|[还還]是",
    "definition": r"^什[么麼]是|是(?:什[么麼]|啥|[谁誰])(?:[东東]西|意思)?\W*$|[干幹做](?:嘛|啥|什[么麼])用?的\W*$",
}
BROAD = {
    "changes": "[变變][化动動更]|改[动動变變]|更新|新(?:增|添|加|[进進来來]|的?(?:内容|內容|东西|東西|资料|資料|文章)|的)"
    "|[加添改变變]了|多[了出]|增加|添加|[补補]充|[导導加]入|收[录錄]|[进進]展|不一[样樣]|[动動][态態静靜]",
    "overview": "主[题題线線]|[话話议議][题題]|[总總整][体體]|[总總]的[来來]|共[同通]|反[复復覆](?:出[现現]|提|[强強讲講])|[贯貫]穿"
    "|(?:[这這]些|[这這]?[几幾三]篇)(?:文章|文[档檔]|[资資]料)?.{0,6}(?:都在|[关關][心注]|[围圍][绕繞]|[讨討][论論])"
    "|(?:(?:知[识識]|[这這][个個])[库庫]|[维維]基|wiki).{0,6}(?:[讲講]|[关關][于於]|有什[么麼])",
    "summary": "[总總][结結]|概[括述要]|摘要|[归歸][纳納]|大意|梗概|要[点點]|提[炼煉]|[几幾两兩三一]句[话話]|梳理|主要[内內]容|(?:核心|主要)[观觀][点點]"
    "|[说說讲講划劃].{0,2}重[点點]|[讲講说說写寫聊](?:了|的是?)?些?(?:什[么麼]|啥)",
}
DOCUMENT_WORDS = (
    "文章|文[档檔件]|[资資材]料|[来來]源|[页頁]面|[笔筆][记記]|知[识識][库庫]|(?<=[个個])[库庫]|(?<!\\w)[库庫][里裡]|[维維]基|[内內]容|[这這那].?[篇些份个個]|主要|核心|大[概致体體]"
    "|[围圍][绕繞]|[讨討][论論]|涉及|[关關][于於]|[帮幫给給]我|一下|[简簡][单單要]|[讲講说說啥请請里裡]"
)
ONE_SOURCE = "[这這那]一?[篇份]"
SEVERAL_SOURCES = "[这這那]些|[几幾两兩三][篇份]"
SPANS = {"今[天日]": 0, "昨[天日]": 1, "前天": 2, "最近|近期|近[来來]": 7}
COUNTED_SPAN = r"(?:最?近|[过過]去|[这這本上])(?:([\d一两兩二三四五六七八九十]+) ?)?[个個]?(天|[周週]|星期|月|年)(?![一二三四五六日天])"
TIME_UNITS = {"天": 1, "周": 7, "週": 7, "星期": 7, "月": 31, "年": 366}
SINCE = "以[来來后後]|之[后後]|至今|到[现現]在|自[从從]|[上本这這]"
STEP = r"第[\d一二三四五六七八九十]+步|步[骤驟] ?[\d一二三四五六七八九十]+"
STATES = {
    "date": r"世[纪紀]|\d ?[年月]|[昨前明]天|[上下][个個]?[周週月]|[去明]年",
    "definition": "^[^，。]{1,20}是一[个個种種款位座家]",
    "amount": "[两兩二三四五六七八九十百千万萬]",
    "reason": "因[为為此]|[为為]了|原因|由[于於]|所以|以便|[这這][样樣]",
}
PRONOUN = "[它他她其该該]"
# What follows the number in a name such as "Pier 14".
NUMBER_SIGN = "[号號]"

# Files that people write

TYPES_HEADING = "页面类型"
DOMAIN_HEADING = "领域"
PAGE_TYPES = {"entity": "实体", "concept": "概念", "comparison": "对比 比较"}
TAXONOMY_HEADING = "标签|標籤|分类法|分类体系"
TAG_COLUMN = ".*(?:标签|標籤)"
TAG_RULE = "标签|標籤|必须|必須|不要|不得|禁止|最多|至少|每[个個页頁]"
CONFLICTED_COPY = "冲突的?副本|衝突的?[副複]本"
TOTAL_PAGES = "页面总数|总页数"
OPEN_QUESTIONS = "(?:开放性?|待解决|未解决?|未决|悬而未决)的?问题"
LOW_CONFIDENCE = "低"
BEFORE_LINE_NUMBER = r"第 ?(?=[\d\s–-]+行)"
TITLE_FILLERS = "的 之 与 和"
IS = r"[ \t]*[是为]"
PASSWORD = "密码"
SECRET_KEY = "密钥"

# Figures and dates

WEEKDAYS = " ".join(f"星期{day}/周{day}" for day in "一二三四五六日")
# What follows the number of a year, a month and a day.
YEAR_SIGN = "年"
MONTH_SIGN = "月"
DAY_SIGN = "[日号]"

# Numerals, which are written without spaces.
DIGIT_CHARACTERS = dict(zip("零〇一二两兩三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
SCALE_CHARACTERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
DECIMAL_POINT = "点"
PERCENT_BEFORE = "百分之"
# A single numeral is surely a number only after an ORDINAL_PREFIX or before a COUNTER.
ORDINAL_PREFIX = "第"
COUNTER = "[个個位名次年月日天岁歲座条條种種项項件只家所部本张張场場届屆倍分米人台辆艘层枚支世号元块吨公小]"
WEAK_NUMBERS = "一"
NUMBER_IDIOMS = "十分"  # Mostly "very".
NO_NUMBER = "(?<=唯)一"
UNIT_PREFIX = "千[米克瓦]"  # "Kilo", which belongs to the unit.
SURPLUS = "[多余]"  # "And some", between a number and its unit.

UNITS = {
    "m": "米 公尺",
    "nm": "纳米",
    "mm": "毫米",
    "cm": "厘米",
    "km": "公里 千米",
    "inch": "英寸",
    "ft": "英尺",
    "mi": "英里",
    "m2": "平方米",
    "ft2": "平方英尺",
    "acre": "英亩",
    "ha": "公顷",
    "km2": "平方公里 平方千米",
    "mi2": "平方英里",
    "l": "公升",
    "m3": "立方米",
    "g": "克",
    "mg": "毫克",
    "lb": "磅",
    "kg": "公斤 千克",
    "t": "吨",
    "kw": "千瓦",
    "mw": "兆瓦",
    "s": "秒",
    "ms": "毫秒",
    "min": "分钟",
    "h": "小时 个小时",
    "day": "天",
    "week": "周",
    "month": "个月",
    "°C": "摄氏度",
    "°F": "华氏度",
    "Hz": "赫兹",
    "V": "伏特",
    "$": "美元",
    "€": "欧元",
    "£": "英镑",
    "yuan": "元",
    "yen": "日元",
    "crown": "克朗",
    "franc": "法郎",
    "rupee": "卢比",
    "rouble": "卢布",
    "peso": "比索",
    "cent": "美分",
}
BOUND_BEFORE = {
    "over": "不少于|不低于|超过了?|至少有?|多于|高于|大于|逾|超",
    "under": "不超过|不多于|不高于|不到|不足|少于|低于|小于|至多|最多",
    "about": "大?约[为有]?|[将接]?近|[高多长]达",
}
BOUND_AFTER = {"over": r"[多余](?!个?[国数])|[^\W\d]?以上", "under": r"[^\W\d]?以[下内]", "about": r"[^\W\d]?左右"}
NEGATION = (
    "(?<!差)(?<!不得)不(?![仅僅但过過同少久断斷管论論列得止光]|只是|一的)|不得(?!不)|(?<![淹沉埋出吞])[没沒](?![收落])|未(?![来來])"
    "|[无無](?![论論线線数數疑锡])|(?<![南北东西中除是亚])非(?![常洲裔凡])|(?<![是能与])否[认定决]|勿"
)

# Translations

LABELS = {
    "Related pages": "相关页面",
    "Backlinks": "反向链接",
    "Further details": "更多细节",
    "Where sources disagree": "来源分歧",
    "Changes over time": "历年变化",
    "More on this subject": "更多内容",
    "From the sources": "来源摘录",
    "Side by side": "逐项对比",
    "More from the sources": "其他原文摘录",
    "Passages that the text above does not use": "上文未采用的原文段落",
    "A later source bears on this procedure:": "较新的来源涉及此流程所依赖的内容，执行前请核对：",
    "Key points": "要点",
    "Outline": "提纲",
    "Pages from this source": "引用本来源的页面",
    "Sources": "来源文档",
    "Original": "原文",
    "How the parts fit together": "整体关系",
    "Key terms": "术语",
    "Themes": "主题",
    "What is thin": "资料薄弱之处",
    "The thinnest pages each rest on a single source:": "最薄弱的页面都只有一个来源：",
    "Pages: {pages}. Sources: {sources}.": "共 {pages} 个页面，来自 {sources} 个来源。",
    "Start with the {overview}.": "请从{overview}读起。",
    "{count} more are in {index}.": "另有 {count} 个，见 {index}。",
    ", line {first}": "，第 {first} 行",
    ", lines {first}-{last}": "，第 {first}-{last} 行",
    ", p. {page}": "，第 {page} 页",
    ", machine-read from {picture}": "，由机器识读自{picture}",
    "a picture": "图片",
    "Source": "来源",
    "Part of": "本页属于",
    "published": "发表于",
    "ingested": "收录于",
    "Quoted word for word from the sources, with no model.": "本页内容逐字摘自来源，未经模型改写。",
    "Index": "索引",
    "Total pages": "页面总数",
    "Entities": "实体",
    "Concepts": "概念",
    "Comparisons": "对比",
    "Queries": "问答",
    "Memory": "记忆",
    "Overview": "概述",
    "History": "历史",
    "Features": "特点",
    "How it works": "原理",
    "Uses": "用途",
    "Limits": "局限",
    "Similarities": "相同点",
    "Differences": "不同点",
    "Inference": "推论",
    "Inference:": "推论：",
    "A saved answer, derived from what it cites. It is never evidence.": "这是保存的回答，由所引内容得出，不作为证据。",
}
MESSAGES = {
    # An agent's orientation
    "Wiki: {pages} pages, {sources} sources.": "知识库：{pages} 个页面，{sources} 份来源。",
    "Search before you answer; remember what should last.": "回答前先搜索；值得保留的请记住。",
    "overview.md tells how the pages fit together.": "overview.md 说明各页面之间的关系。",
    "Remembered": "已记住",
    "Domain": "领域",
    "Latest": "最近",
    "Types": "类型",
    "Rules": "规则",
    "Other folders": "其他目录",
    "Read-only layers": "只读层",
    "Waiting for a person's review": "等待人工审核",
    # Memory
    'Remembered "{title}": {path}': "已记住「{title}」：{path}",
    # Answers
    "(source dated {})": "（来源日期：{}）",
    "No model has summed up this wiki, and {} only lists its pages. Its newest sources are:": (
        "本维基尚未经模型总结，{} 只列出页面。最新的来源如下："
    ),
    "Sections: {}": "章节：{}",
    "(base wiki)": "（来自只读层）",
    "(machine-read)": "（机器识读）",
    "That is not in this wiki.": "本维基中没有相关内容。",
    "From the page {}:": "摘自页面 {}：",
    "Nearest pages:": "最接近的页面：",
    "Not in this wiki:": "本维基未涉及：",
    "No source mentions {}.": "没有来源提到 {}。",
    "The log has no change since {}. Its latest is:": "{} 以来日志中没有改动。最近一次是：",
    "Left out because the sources do not bear them out: {} of the statements.": "有 {} 处陈述因来源不能佐证而被略去。",
    "Sources disagree:": "来源存在分歧：",
    "This has changed over time:": "此项随时间有变化：",
    "Inference, which no source states:": "推论（来源并未直接说明）：",
    '(a person\'s correction; it overrules "{}")': "（人工更正，取代“{}”）",
    "(hand-written)": "（手写内容）",
    "(written by an agent)": "（智能体所写）",
    "(from memory)": "（来自记忆）",
    # The site
    "Skip to the content": "跳到正文",
    "Pages": "页面",
    "Sources": "来源",
    "Graph": "图谱",
    "Health": "体检",
    "Search": "搜索",
    "Light or dark": "切换明暗",
    "Nothing matches.": "没有匹配的内容。",
    "All results": "全部结果",
    "Type in the box above to search titles and text.": "在上方输入关键词，搜索标题和正文。",
    "Tags": "标签",
    "Tag": "标签",
    "Other files": "其他文件",
    "{n} page|{n} pages": "{n} 个页面",
    "{n} source|{n} sources": "{n} 个来源",
    "{n} link|{n} links": "{n} 条链接",
    "{n} passage|{n} passages": "{n} 处",
    "{n} more": "还有 {n} 项",
    "All {n} pages": "全部 {n} 个页面",
    "There are no pages yet. Add a source with": "还没有页面。添加来源请运行",
    "There are no sources yet.": "还没有来源。",
    "There is no such page.": "没有这个页面。",
    "It may have been renamed or removed. Try the search box.": "它可能已被改名或删除，请试试搜索。",
    "Also called": "又称",
    "Updated {date}": "更新于 {date}",
    "Holds until {date}": "有效期至 {date}",
    "Published {date}": "发表于 {date}",
    "Ingested {date}": "收录于 {date}",
    "High confidence": "可信度高",
    "Medium confidence": "可信度中",
    "Low confidence": "可信度低",
    "Sources disagree": "来源有分歧",
    "Archived": "已归档",
    "On this page": "本页目录",
    "Nearby": "相邻页面",
    "Show in the whole graph": "在完整图谱中查看",
    "Linked from": "反向链接",
    "References": "引用",
    "Citation": "引用",
    "line {first}": "第 {first} 行",
    "lines {first}–{last}": "第 {first}–{last} 行",
    "p. {page}, {lines}": "第 {page} 页，{lines}",
    "Text like this": "这样的文字",
    "was written by a person, and is not checked against a source.": "由人撰写，未与来源核对。",
    "wikic did not compile this page, so it has not checked the text against sources.": "本页不是 wikic 编译的，内容未与来源核对。",
    "A saved answer. It is derived from other pages, and never counts as evidence.": "这是保存的回答，由其他页面得出，不作为证据。",
    "Something that wikic was asked to remember. No source backs it.": "这是请 wikic 记住的内容，没有来源佐证。",
    "Written by a person, and not checked.": "由人撰写，未经核对。",
    "Written by an agent, and not checked.": "由智能体撰写，未经核对。",
    "was written by an agent or a person, and is not checked against a source.": "由智能体或人撰写，未与来源核对。",
    "An agent wrote on this page. The text is not checked against sources.": "本页有智能体撰写的内容，未与来源核对。",
    "It replaces: {text}": "原句：{text}",
    "A translation. Its numbers and names are checked against its source.": "译文。其中的数字和名称已与来源核对。",
    "The source has changed since this was checked.": "核对之后，来源已被改动。",
    "The page cites this source. wikic has no record of checking it.": "页面引用了此来源，但 wikic 没有核对记录。",
    "This sentence was added or edited, so it is not checked against these lines.": "此句是后来添加或修改的，未与这些行核对。",
    "This source was removed. Its file is kept, and is no longer evidence for any page.": "此来源已移除。文件仍保留，但不再是任何页面的依据。",
    "wikic did not compile the pages that cite this source, so it knows of none. To publish the whole text, export with": "引用此来源的页面不是 wikic 编译的，因此没有记录引用了哪些片段。要发布全文，请在导出时加上",
    "Removed": "已移除",
    "The wiki cannot be read.": "无法读取知识库。",
    "This page comes back by itself.": "修好之后，本页会自动恢复。",
    "{n} result|{n} results": "{n} 条结果",
    "{count} results": "{count} 条结果",
    "The best {count} results": "最相关的 {count} 条结果",
    "The viewer has stopped, so this page may be out of date. Start it again with wikic view.": "查看器已停止，本页可能已过时。请用 wikic view 重新启动。",
    "Not checked. wikic compares the sources of the pages that it compiles, and it compiled none of these.": "未检查。wikic 只比较它编译的页面的来源，而这些页面都不是它编译的。",
    "edited": "已修改",
    "corrected, not checked": "已更正，未核对",
    "added, not checked": "新增，未核对",
    "This was corrected on the page, so it no longer matches these lines.": "页面上的这部分已被更正，与这些行不再一致。",
    "{n} more line|{n} more lines": "还有 {n} 行",
    "Ask": "提问",
    "From the wiki's log.": "来自知识库的日志。",
    "A machine read this from a picture, and may have erred.": "此处由机器从图片识读，可能有误。",
    "Quoted word for word from its source.": "逐字引自来源。",
    "The answer rests on these lines.": "回答依据的是这些行。",
    "Written by {model}": "由 {model} 撰写",
    "Saved": "已保存",
    "Save this answer": "保存这个回答",
    "Reading the wiki…": "正在查阅知识库……",
    "Ask a follow-up": "继续追问",
    "Ask this wiki a question": "向这个知识库提问",
    "New conversation": "新对话",
    "{model} answers, and {verifier} verifies each sentence against its source.": "由 {model} 回答，每一句都由 {verifier} 与来源核对。",
    "No model is named, so answers quote the wiki. To have one write them:": "没有指定模型，回答将引用知识库的原文。要让模型撰写，请运行",
    "Home": "首页",
    "What is new": "最近更新",
    "Latest sources": "最新来源",
    "All {n} sources": "全部 {n} 个来源",
    "All pages": "全部页面",
    "Full text": "全文",
    "Quoted passages": "引用的片段",
    "Verified against the lines that it cites. Writer: {writer}. Verifier: {verifier}.": "已与所引各行核对。撰写：{writer}；核对：{verifier}。",
    "Reworded by a model, and compared with the words of its source.": "经模型改写，已与来源的措辞比对。",
    "Remote image": "远程图片",
    "Missing image": "图片缺失",
    "Source": "来源",
    "Earlier version": "旧版本",
    "This is not the current version of its source.": "这不是该来源的当前版本。",
    "Open the current one": "打开当前版本",
    "Original": "原件",
    "Published": "发表",
    "Covered": "覆盖率",
    "Pages that it fed": "用到它的页面",
    "It has fed no page.": "还没有页面用到它。",
    "Coverage": "覆盖情况",
    "{cited} of its {n} sentences are filed under a subject.": "全文 {n} 句，其中 {cited} 句已归入主题。",
    "On a page": "已写入页面",
    "Filed, but on no page": "已归入主题，未写入页面",
    "Not filed": "未归入主题",
    "Go to the next gap": "跳到下一处未覆盖",
    "Every sentence is covered.": "每一句都已覆盖。",
    "wikic has not compiled this file.": "wikic 没有编译此文件。",
    "This file has changed since it was compiled, so cited lines may have moved.": "此文件在编译后被改动过，引用的行可能已移位。",
    "This site holds only the passages that its pages quote.": "本站只收录页面引用到的片段。",
    "Find a page": "查找页面",
    "Zoom in": "放大",
    "Zoom out": "缩小",
    "Fit": "全图",
    "Drag to move and scroll to zoom, or use the arrow keys, + and −.": "拖动平移，滚动缩放，也可以用方向键和 +、−。",
    "Contradictions": "矛盾",
    "Open questions": "待解问题",
    "Stale": "过时",
    "Lint findings": "检查结果",
    "Pending reviews": "待审改动",
    "Recent activity": "最近活动",
    "These pages are marked as contested, and do not name the other side.": "以下页面标记为有争议，但没有指明另一方。",
    "No sources disagree.": "来源之间没有分歧。",
    "No page lists an open question.": "没有页面列出待解问题。",
    "Nothing is out of date.": "没有过时的内容。",
    "No page has low confidence.": "没有可信度低的页面。",
    "Lint found nothing else.": "检查没有发现其他问题。",
    "Nothing is waiting for review.": "没有等待审核的改动。",
    "The log has no entries yet.": "日志里还没有记录。",
    "All is well.": "一切正常。",
    "The whole log": "完整日志",
    "Run wikic lint for the rest.": "其余结果请运行 wikic lint 查看。",
    "error": "错误",
    "warning": "警告",
    "info": "提示",
}
