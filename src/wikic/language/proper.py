"""Whether a Chinese word is a proper name. The script has no capitals, so this rests on the segmenter's tags."""

_TAGS = ("nr", "ns", "nt", "nz")  # People, places, bodies and other names.
# Everyday words that the segmenter's dictionary has as names.
_EVERYDAY = frozenset(
    """城市 城镇 都市 大都市 大城市 都市区 都城 小镇 古镇 古城 山村 大街 大道 广场 大桥 天桥 入口 交汇处 城堡 庄园
    海洋 大海 大洋 深海 浅海 海湾 海峡 海港 港湾 海滩 沙滩 海滨 海岛 海拔 沿海地区 大陆 山脉 山区 山林 山水 高原 平原
    盆地 丘陵 三角洲 冰川 河流 河川 河谷 河口 河畔 湖泊 湖水 池塘 温泉 洪水 台风 雨林 丛林 红树林 太阳 阳光 恒星 卫星
    东西 南北 东南 西南 东北 西北 西方 东方 中东 北极 中西部 向东 东至 北邻 国内 外国 回国 归国 大国 小国 江山
    家族 祖先 子孙 孙子 孙女 曾孙 哥哥 伯父 祖母 师生 青少年 高中生 博士生 小人物 顾问 嘉宾 明星 巨星 新秀 英雄 申请人
    朝廷 王朝 帝王 王宫 陆军 大战 海战 委员会 联合会 联邦政府 交易所 博物馆 天文台 音乐厅 音乐会 四合院 许可证
    文明 文化 智慧 道德 伦理 荣誉 友谊 和平 福利 权威 才华 范畴 论文 评语 契约 宣言 庆典 金融 通讯 天文 安全性
    巴士 雷达 望远镜 玉米 叶子 贝壳 卡片 马匹 恐龙 花岗岩 氨基酸 维生素 黄金 白色 蓝绿色 亚军 大奖 季后赛 本赛季
    长度 深度 高峰 高潮 英里 英尺 纳米 美元 英镑 欧元 长约 长达 高达 多达 段时间 新一轮 二人 令人 诸如 广为 广义
    古老 古典 远古 史前 普通 普及 美丽 美味 新鲜 奇特 神圣 光荣 公正 正宗 宝贵 安全 高级 高耸 高昂 高水平 明显 明确 明白
    上市 许可 加盟 换乘 关联 关怀 荣获 荣登 晋级 晋升 晋升为 卫冕 连胜 新建 新设 长大 容纳 封锁 抗议 崇拜 崇尚 修正
    安抚 康复 中毒 筑巢 布满 登基 改编自 任教于 曾效力 史称""".split()
)


def is_proper(word: str, tag: str) -> bool:
    return tag.startswith(_TAGS) and len(word) > 1 and word not in _EVERYDAY
