# The regular expressions that the code reads. They match folded text: simplified script, lower case, and full-width
# punctuation. A config replaces one under `patterns`.

# Lines and sentences
sentence: '\S[^。！？]*(?:[。！？][。！？…”’）》】"'']*)?'
sentence_piece: '(?s)\S.{0,298}(?:\Z|[，；、\s])|\S.{0,299}'  # a sentence of over 300 characters is cut into these
closed_line: '[。！？…：；][”’）》】"'']*$'
unfinished_line: '[、“‘（《【]$|(?:[，。].*|.{8})[在和与把被从向于及或将很这该]$'
continuing_line: '[，。！？；：、”’）》】]|的(?!确)|了(?!解|不)|们'
list_item: '[-*#·>]|\d+[.、）]|（?[一二三四五六七八九十]+[、）]|第[一二三四五六七八九十百零\d]+[条章节]\s'
glossed_label: '\w{1,8}（[^（）]{1,16}）\s*：'  # as of a party to a contract
clause_break: '[，；：。！？]'

# Turns
colon: '：'
turn_label: '([\w·]{1,8}|[a-z][a-z .]{1,24})\s*：(?!//)'
# In an exported chat, as it was typed: a name and a time, a time and an account, a time before a label, or 【a name】.
message_header: >-
  (?mx)^\ *(?:
  ([^\W\d][\w·]{0,7})[\ (（\[]+(?:[\d/年月.-]{3,10}日?\ +)?(?:[上下]午\ ?)?\d\d?:\d\d(?::\d\d)?[)）\]]?(?:\ *\r?\n|\ *[:：](?!\d))
  | [\d/.-]{8,10}\ +\d\d?:\d\d(?::\d\d)?\ +([\w·]{1,8})\ ?[(（]\d{5,}[)）]\ *\r?\n
  | \[?(?:[\d/年月.-]{3,10}日?,?\ +)?\d\d?:\d\d(?::\d\d)?\]?\ +(?:-\ )?([^\W\d][\w·]{0,7})\ ?[:：]
  | 【([^\W\d][\w·]{0,7})】[:：]?(?=\ *\S)
  )
several_speakers: '，'
no_speaker: '作者|来源|原?标题|时间|地点|日期|摘要|关键词|注意?|备注|提示|编辑|例如|比如|电话|地址|导读|[说道]|.+[说道称问答示下是出为]|\d.+|(?=..).*[的了].*'
field_label: '第.{1,5}[章节回条步部卷课天题]|.*(?:[优缺特要重亮]点|价格|步骤|方法|原因|结论|总结|说明|建议|名称|型号|规格|金额|期限|内容|目的|结果|邮箱|姓名|性别|编号|版本|功能)'

# Quotations
speech_mark: '[，。！？…]'
title: '《[^《》]{0,200}》'

# What is no prose, in text as it was typed: addresses, footnote marks, and marks that Markdown leaves unpaired
address: '(?i)(?:https?://|ftp://|www\.)[^\s<>"“”「」（）《》，。；！？、)\]]+|(?<![a-z0-9._+-])[a-z0-9._+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+'
stray_markup: '\[(?:\^?\d{1,3}|注\s?\d{0,2})\]|(?<=\S)[①-⑳]|\*\*|(?<!_)__(?!_)|~~|(?<![A-Za-z0-9])#(?![A-Za-z0-9])|(?<![A-Za-z0-9])@'

# Rewriting: what a name may replace, what a name beside it makes a definition, and which phrases do not bear repeating
short_reference: >-
  [该此][^\W\d的]{1,4}|这[家所座位个款部本首台辆][^\W\d的]{0,4}|那[家所座位款部本首][^\W\d的]{0,3}|[这那][里儿]|[前后]者|本(?:公司|集团|行|院|校|产品|片|剧|作|书|店|站|线)|(?:标的|目标)?公司|[甲乙丙丁]方|[原被]告人?|被?(?:上诉|申请|执行)人|当事人|发行人|[出承]租[方人]|[买卖]方
apposition: '[^\S\r\n]*[：（）“”]*(?:以下|下)?(?:[简并合]?称为?|即|或|[就正]?[是为系]|名?叫做?)?[：（）“”]*[^\S\r\n]*'
unrepeatable: '[我你您咱俺他她它其]|自己|[，。、：（）“”]|^(?:[一二两三四五六七八九十几某每各另有本]|\d|.$|.{13})|^[这那该此][个些]?$|^[这那][里儿]|[们方]$|^(?:用户|客户|客服|助手|人家|大家|[前后]者)$'

# The clause that reports a quotation, just before it or just after. The group is the stretch in which its subject stands.
tag_before: '(?:^|(?<=[。！？”\n]))\s*([^。！？“”：，\n]{1,24})(?:，[^。！？“”：，\n的]{0,3}地?[说问道答喊叫])?：\s*$'
tag_after: '\s*([^，。！？：“”\n不没]{1,18}?)(?:[说问答喊叫嚷骂]道?|道|嘟囔|嘀咕|解释|补充|问[他她我][们]?)(?:。|(?<=\S)，[^。！？：“”]*。)'
action_after: '(?<=[。！？…—]”)\s*([^，。！？：“”\n]{1,12})[^。！？：“”\n]*[。！]'  # any sentence after a whole speech

# What joins the two things that 前者 and 后者 stand for
between_two: '\W{0,3}?(?:[和与及跟或比]|以及|或者|还是|不同于|有别于)[^\w，。]{0,3}'

# The parts of names. The last group that matches is the part.
given_name: '([^·]{2,})·.+'
form_of_address: '[小老](.)|(.)(?:先生|太太|夫人|小姐|女士|老师|教授|医生|大夫|律师|经理|主任|总|师傅|老板|[局处科校院厂队村县市]长|书记|警官|大[妈爷叔哥姐]|阿姨|奶奶|[妈母嫂婶叔伯哥姐])'

# A name that holds only within its own document: one character, an anonymised name, a party, or a household
partial_name: >-
  .|.*(?:某|[×*]|xx).*|.x|[甲乙丙丁a-z](?:方|公司|集团|银行|企业|医院|学校|[省市县区镇村])|[本该我贵](?:公司|集团|行|院|校|司)|(?:标的|目标|上市|[母子总分])?(?:公司|集团)|[原被]告人?|第三人|被?(?:上诉|申请|执行)人|当事人|发行人|[出承]租[方人]|[买卖][方家]|(?:转让|受让)方|.[宅家府母父]

# Over tags: a subject such as 执行事务合伙人, whose first word the tagger takes for a verb
noun_with_verb: 'VV( NN){2,} VC'
