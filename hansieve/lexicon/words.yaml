# The word lists that attributes and rules read, in simplified script and separated by spaces.
# A config replaces or adds to one under `lists`. In a list of pairs, a colon joins the two halves.

first_person: 我 我们 咱 咱们 俺 俺们 本人 我自己 我们自己 我本人 我俩 我们俩 咱俩 笔者 我方
second_person: 你 您 你们 您们 你自己 你们自己 您自己 你俩 你们俩
third_person: >-
  他 她 它 他们 她们 它们 其 他自己 她自己 它自己 他们自己 她们自己 他本人 她本人 他俩 她俩 他们俩 之
reflexive: 自己 自身 本身 自个儿
pair_pronouns: 双方 两国 两人 二人 两者 二者 两岸 两地 彼此 他俩 她俩 他们俩
place_pronouns: 这里 那里 这儿 那儿 这边 那边 此地 此处 该地
other_pronouns: 这 那 此 这个 那个 这些 那些 大家 对方 双方 彼此 其中 人家 前者 后者
singular_pronouns: >-
  我 俺 本人 我自己 我本人 笔者 你 您 你自己 您自己 他 她 它 他自己 她自己 它自己 他本人 她本人
plural_words: 咱 双方 大家 彼此 这些 那些 一些 许多 很多 不少 所有 各 等 等等 众多 多数 一批 一群 部分 俩 两 两国 两人
singular_words: 一 这个 那个 该 此 本 这位 那位 一个 一位 一名
male_pronouns: 他 他自己 他本人
female_pronouns: 她 她们 她自己 她们自己 她本人 她俩
inanimate_pronouns: 它 它们 它自己 这 那 此 这里 那里 这儿 那儿 这边 那边 此地 此处 该地 其中
neutral_pronouns: 其 之 自己 自身 本身 双方 对方 彼此 这个 那个 这些 那些 前者 后者
replaced_pronouns: 他 她 它 其  # 我 and 你 say who is speaking, and one name cannot stand for a plural
possessives: 其:的
bare_relatives: 父 母 妻 夫 子 女 兄 弟 姊 妹 孙  # literary words, which follow a name without that particle
former_words: 前者
latter_words: 后者
chat_roles: user:用户 human:用户 assistant:助手 ai:助手 model:助手 system:系统 developer:系统 tool:工具

male_words: >-
  先生 男士 男子 男人 男孩 男生 男孩子 小伙 小伙子 父亲 爸爸 爸 爹 老爸 儿子 哥哥 哥 弟弟 大哥 兄弟 丈夫 老公 爷爷
  祖父 外公 姥爷 叔叔 伯伯 舅舅 孙子 侄子 女婿 岳父 男友 男朋友 国王 王子 皇帝 大爷 大叔 新郎 少爷 公子
female_words: >-
  女士 小姐 夫人 太太 女子 女人 女孩 女生 女孩子 姑娘 少女 妇女 母亲 妈妈 妈 娘 老妈 女儿 姐姐 姐 妹妹 大姐 妻子
  老婆 奶奶 祖母 外婆 姥姥 阿姨 姑姑 婶婶 嫂子 孙女 侄女 媳妇 岳母 婆婆 女友 女朋友 女王 公主 皇后 大妈 新娘 老太太
titles: >-
  先生 女士 小姐 夫人 太太 同志 老师 教授 博士 医生 大夫 律师 记者 主任 经理 总经理 总裁 董事长 老板 总 总统 主席
  总理 首相 部长 外长 局长 处长 科长 省长 市长 县长 镇长 村长 校长 院长 所长 厂长 队长 会长 书记 秘书长 委员长
  大使 将军 司令 议员 师傅 教练 导演 警官 法官 院士 阿姨 叔叔 奶奶 爷爷 大爷 大妈 同学 某 氏
familiar_prefixes: 小 老 阿
familiar_forms: 小{given} 小{surname} 阿{given} 老{surname} {surname}总  # which training gives to people
name_affixes: 小 老 阿 大 一 二 三 四 五 六 七 八 九 十 子 儿 某 甲 乙 丙 氏 君 工 姑 嫂 婶 叔 伯 公 帝 后 妃
person_suffixes: 人 者 员 们 师 民 长 官 生 友
surnames: >-
  王 李 张 刘 陈 杨 黄 赵 吴 周 徐 孙 马 朱 胡 郭 何 高 林 罗 郑 梁 谢 宋 唐 许 韩 冯 邓 曹 彭 曾 肖 田 董 袁 潘 于
  蒋 蔡 余 杜 叶 程 苏 魏 吕 丁 任 沈 姚 卢 姜 崔 钟 谭 陆 汪 范 金 石 廖 贾 夏 韦 付 傅 方 白 邹 孟 熊 秦 邱 江 尹
  薛 闫 段 雷 侯 龙 史 陶 黎 贺 顾 毛 郝 龚 邵 万 钱 严 覃 武 戴 莫 孔 汤 温 康 施 牛 樊 葛 邢 齐 易 乔 伍 庞 颜 倪
  庄 聂 章 鲁 岳 翟 殷 詹 申 耿 焦 俞 柳 甘 祝 包 尚 阮 梅 童 凌 季 裴 霍 苗 谷 盛 翁 骆 游 辛 柴 鲍 祁 蒲 滕 屈 饶
  艾 穆 卓 赖 洪 萧 纪 柯 宫 舒 欧阳 司马 上官 诸葛 司徒 东方 皇甫 慕容 令狐 夏侯 公孙 尉迟 宇文 长孙
parties: 甲方:乙方:丙方:丁方 原告:被告:第三人 上诉人:被上诉人 申请人:被申请人 买方:卖方 买家:卖家 出租方:承租方 出租人:承租人 转让方:受让方

# How names are told to be one, or to be full, across the files of a book or a folder
male_titles: 爷 老爷 老爷子 老头 老头子 老头儿 老汉 兄 叔 伯 郎
female_titles: 妞 嫂 婶 姨 婆 大娘 大嫂 大婶 姨妈 姑妈 丫头 老太 师母 师娘
senior_titles: 先生 老爷 太太 夫人 老太太
junior_titles: 少爷 小姐
relatives_titles: 太太 夫人 媳妇 老婆 嫂 嫂子 大嫂 婶 婶婶 大婶 奶奶 娘 妈 妈妈 母亲 爹 爸 爸爸 父亲 儿子 女儿 妻子 丈夫 师母 师娘
offices: >-
  经理 总经理 副经理 副总 总 总监 总裁 董事长 董事 主管 主任 副主任 老板 掌柜 秘书 助理 会计 工 书记 部长 副部长 局长 副局长
  处长 科长 省长 市长 副市长 县长 镇长 乡长 村长 校长 副校长 院长 所长 厂长 行长 组长 队长 班长 排长 连长 营长 团长 旅长 师长
  军长 司令 将军 参谋 副官 政委 警官 警长 探长 侦探 巡长 捕头 知县 知府 老师 教授 医生 大夫 护士 律师 法官
legal_forms: 股份有限公司 有限责任公司 有限公司 股份公司 公司
transliteration_chars: >-
  阿 埃 艾 爱 安 昂 奥 巴 拜 班 邦 保 鲍 贝 本 比 彼 宾 波 伯 勃 博 布 查 达 戴 丹 道 德 得 登 迪 蒂 丁 杜 顿 多 厄 恩 尔 法 凡 菲
  费 芬 佛 夫 弗 福 盖 甘 冈 戈 哥 歌 格 根 古 哈 海 汉 豪 赫 黑 亨 胡 华 霍 基 吉 加 杰 金 京 卡 凯 坎 康 考 科 柯 克 肯 库 拉 莱
  赖 兰 朗 劳 勒 雷 里 理 利 丽 莉 列 林 卢 鲁 路 伦 罗 洛 马 玛 迈 麦 曼 梅 门 蒙 米 密 摩 莫 默 姆 穆 拿 纳 娜 奈 内 尼 妮 宁 牛
  纽 诺 欧 帕 派 潘 佩 彭 皮 珀 普 奇 齐 乔 切 琼 瑞 萨 塞 赛 桑 瑟 森 沙 莎 舍 什 施 史 斯 丝 苏 索 塔 泰 坦 汤 特 提 图 托 瓦 威
  韦 维 温 沃 乌 西 希 锡 谢 辛 休 逊 雅 亚 扬 耶 伊 因 尤 约 泽 扎 詹 兹 佐

interrogatives: 什么 谁 哪 哪里 哪儿 哪个 哪些 啥 怎么 怎样 多少 几 何 为什么 如何
generic_nouns: 时候 问题 情况 方面 时 话 东西 程度 过程 基础 方式 原因 可能 事实 实际 例子 意思 感觉 办法 样子 同时
markup: empty turn quot amp nbsp pw ns laugh english
fillers: 知道 看 说 想 瞧
demonstratives: 这 那 该 此 本 这个 那个 这些 那些 这位 那位 这种 这项 这次 这家 上述
indefinites: 一 一些 一个 某 某些 每 各 任何 其他 其它 另 另外 别的 有的 有些 很多 许多 不少 所有
contrasts: 东 南 西 北 东部 南部 西部 北部 中部 东北 东南 西北 西南 上 下 左 右 新 旧 老 前 后 原 副 男 女
reporting_verbs: >-
  说 道 说道 表示 指出 认为 强调 称 告诉 问 问道 回答 答 答道 喊 喊道 叫道 笑道 写道 解释 补充 介绍 宣布 透露 回忆
  坦言 感叹 声称 讲 想 心想 说过 回应 提到 呼吁 警告
addressing_words: 对 向 跟 和 给 冲 朝 告诉 问

plural_suffixes: 们
emphatic_pronouns: 自己
articles: 一
saying_verbs: 说  # after one of these, even a short quotation is speech
kind_markers: 等 和_其他 及_其他 等_其他 是 是_一_个 是_一_种 即 ，_即  # between two nouns; `_` parts words

list_marks: 、
name_separators: ·
sentence_ends: 。 ！ ？ ”
brackets: （:） 《:》 【:】 [:]
label_brackets: 【 】 [ ]

country_suffixes: 国 方
common_place_chars: 国 省 市 县 区 州 斯 尔 亚
place_suffixes: 特别行政区 自治区 自治州 共和国 地区 省 市 县 区 镇 乡 村 州
organisation_suffixes: 股份有限公司 有限责任公司 有限公司 集团公司 科技公司 公司 集团 大学 学院 俱乐部
short_names: >-
  北京:京 天津:津 上海:沪 重庆:渝 河北:冀 山西:晋 辽宁:辽 吉林:吉 黑龙江:黑 江苏:苏 浙江:浙 安徽:皖 福建:闽
  江西:赣 山东:鲁 河南:豫 湖北:鄂 湖南:湘 广东:粤 广西:桂 海南:琼 四川:川 贵州:黔 云南:滇 西藏:藏 陕西:陕
  甘肃:甘 青海:青 宁夏:宁 新疆:疆 香港:港 澳门:澳 台湾:台 广州:穗 成都:蓉 中国:华 中华人民共和国:中国
  朝鲜:北韩 韩国:南韩 美利坚合众国:美国 欧洲联盟:欧盟
