"""English. The comments here say what each constant means in every language."""

# The language itself

# What people call it, its English name first.
NAMES = "english eng"
# Small words that tell it from other languages of its script. One with a script of its own gives SCRIPT instead,
# as the inside of a character class.
COMMON_WORDS = "the of and to is was that with for are has have it by from at this an its were which on"
# Words that carry no subject.
STOPWORDS = """a about above across after again against all almost along also although am among an and another any
are around as at be became because become becomes been before being below between both but by can
could did do does doing done down during each either else even ever every few for from further had
has have having he hence her here hers herself him himself his how however i if in indeed instead into is
it its itself just many may me meanwhile might more moreover most much must my neither nevertheless no nor
not now of off often on once one only onto or other others our out over own per rather s same several
shall she should since so some still such t than that the their them themselves then there therefore
these they this those though through throughout thus to too under until up upon us very via was we well
were what when where whereas whether which while who whom whose why will with within would yet you
your"""

# The role of a sentence

# What may stand before the words that point back.
CONNECTIVE = (
    r"(?:and|but|so|yet|then|also|however|moreover|furthermore|in addition|later|today|thus|because of|after|for|in"
    r"|by|with|(?:all|both|each|most|many|some|none|one) of)\b"
)
# The opening of a sentence that needs the one before. "It is best to" and "This guide" need none.
POINTS_BACK = (
    r"(?:it(?!(?: is|['’]s| was| (?:can|may) be) (?:\w+ly |also |not )?(?:(?:im)?possible|important|best|easy|hard"
    r"|necessary|recommended|useful|common|worth|likely|known|time)\b)"
    r"|this(?! (?:article|chapter|document|guide|page|paper|post|section|tutorial|morning|week|month|year)\b)"
    r"|its|these|that|those(?! who)|they|them|their|he|his|she|her|such|the (?:former|latter|same)|doing so"
    r"|otherwise|instead(?! of)|therefore|as a result|for (?:example|instance))\b(?!-)"
)
# The label of a warning, and wording that makes a sentence one.
WARNING_LABEL = "warning|caution|danger|important|attention|careful"
WARNING = (
    r"(?:^\W*|[.!:;,] |\bplease )(?:never(?! (?:mind|before|again|\w+ed)\b)"
    r"|(?:do not|don't)(?! hesitate| worry)|beware|be careful)\b"
    r"|\b(?:(?:must|should) (?:never|not)|under no circumstances|irreversibl[ey]|(?:un|not )recoverable"
    r"|(?:cannot|can't|can not) be (?:undone|reversed|recovered)|data loss|at your own risk|with (?:caution|care)"
    r"|permanently (?:delet|eras|remov|destroy|los)\w+|will be lost|is (?:dangerous|destructive|unsafe))\b"
)
# What the general template says before anyone has edited it.
STARTER_DOMAIN = "General knowledge, from the sources that are ingested."
STARTER_TAGS = "person organisation place infrastructure technology science history society culture"
STARTER_SECTIONS = "Overview|History|How it works|Similarities|Differences"
# Words that announce a procedure, and a heading that is one of its steps.
PROCEDURE = r"\b(?:steps?|procedure|instructions|runbook|how to|checklist|install\w*|set ?up|rollback)\b"
# The end of a lead-in whose list names things, even if it is numbered.
ENUMERATION = r"\b(?:are|were|includes?|included|options|alternatives):$"
# What stands before the colon in a line that dates its own document.
DATE_LABEL = "date|published|posted"
STEP_HEADING = r"step \d+\b"
# A sentence that only sends the reader to another page.
POINTER = r"\bsee\b"
# What stands between a name and another name of the same thing.
ALSO_CALLED = r"\b(?:known as|called|named|short for|abbreviat|stands for|aka|alias)|, or "
# Wording that says that something changed, and that says who holds a role.
FIGURE_CHANGE = (
    r"\b(?:rose|risen|fell|fallen|grew|grown|raised|lowered|cut|increased|decreased|reduced|dropped|changed)"
    r" (?:to|from|by)\b|\b(?:now|as of|currently|no longer|formerly|previously)\b"
)
WITHDRAWAL = r"\b(?:decommissioned|deprecated|retired|removed|renamed|replaced|moved to|shut down)\b"
ROLE_HOLDER = (
    r"\b(?:is (?:managed|led|run|owned|headed|chaired|maintained|operated) by"
    r"|(?:manager|owner|leader|lead|head|chair|director|chief|ceo|maintainer|primary)\b[\w' ]{0,40}? is) "
)

# Conflicts and namesakes

# The function words on which a statement's sense turns.
TURNING_WORD = (
    r"\b(?:above|after|against|all|before|below|between|can|could|few|from|if|may|might|most|must|only|or|over|should"
    r"|since|some|under|until|will|would)\b"
)
# Things whose figures are expected to move. Sources of different dates do not disagree about them.
MOVING_FIGURE = (
    r"\b(?:fares?|prices?|fees?|costs|rates?|tolls?|population|employ\w*|staff|members|users|version|revenue"
    r"|settings?|limits?|timeouts?|quotas?|thresholds?|defaults?|is set to)\b"
)
# What happens to a thing once, and what happens again and again.
HAPPENS_ONCE = (
    r"\b(?:built|constructed|erected|opened|founded|established|formed|created|completed|finished|launched|born"
    r"|died|invented|discovered|published|released|signed|demolished|sank|first|last)\b"
)
HAPPENS_AGAIN = (
    r"\b(?:again|also|won|lost|beat|met|held|took part|struck|hit|froze|burn(?:ed|t)|caught fire|broke|ran aground"
    r"|rebuilt|overflowed|sold|spoke|(?:clos|shut)\w* (?:down )?for"
    r"|(?:flood|repair|repaint|paint|renovat|restor|refurbish|refitt|resurfac|reopen|replac|renew|revis|review|re-?elect"
    r"|elect|inspect|survey|audit|test|servic|overhaul|clean|dredg|drain|damag|attack|visit|tour|host|perform|play"
    r"|compet|appear|exhibit|award|nominat|erupt|fail|crash|upgrad|updat|extend|expand|enlarg|widen|amend|suspend"
    r"|travell?|mov|occurr|suffer|receiv|attend)ed)\b"
)
# What follows an ordinal that is a rank, and does not say which thing is meant. AFTER_LABEL follows a number that does.
RANKED = r"[ -](?:century|place|anniversary|most|\w+est)\b"
# The opening of a sentence whose subject is a pronoun or a plain noun. It captures the noun.
UNNAMED_SUBJECT = r"(?:It|He|She|Th(?:e|is) ([a-z]+)) (?:was|is|has|had|\w+ed)\b"
# It captures the year of a birth.
BIRTH = r"\([^()]{0,60}?(?:born [^()]{0,20}?(\d{4})|(\d{4})[^()\d]{0,2} ?[-–—~])|\bborn (?:in|on) [^.;]{0,30}?(\d{4})"
# Callings so far apart that one person seldom has two.
CALLINGS = {
    "arts": """actor actress singer writer author novelist playwright poet painter sculptor artist photographer
    director composer musician pianist guitarist dancer comedian journalist""",
    "sport": "player footballer cricketer athlete swimmer cyclist boxer wrestler golfer rower runner skier jockey",
    "learning": """scientist engineer inventor physicist chemist biologist botanist geologist astronomer
    mathematician economist historian philosopher architect physician surgeon""",
    "rule": "politician senator diplomat lawyer judge king queen emperor",
    "church": "bishop priest missionary monk",
    "arms": "soldier admiral pilot explorer sailor",
    "trade": "businessman businesswoman merchant banker entrepreneur",
}
# Nouns that define a thing, by a class so broad that two things of different classes cannot be one.
CLASSES = {
    "person": "person man woman god goddess",
    "place": """city town village county country province state region district island river lake mountain
    valley bay sea ocean forest rainforest desert harbour harbor port park street road bridge tower
    lighthouse mill lock weir dam reservoir canal pier station airport castle palace building
    estuary stadium theatre""",
    "organisation": """company corporation firm band club team party university college school institute agency council
    committee cooperative association society museum library bank church army league commission
    parliament court government ministry department senate congress union""",
    "vessel": "ferry ship boat vessel steamer barge aircraft locomotive car spacecraft",
    "substance": "metal element mineral compound chemical gas liquid alloy drug",
    "film": "film movie",
    "book": "novel book poem",
    "periodical": "newspaper magazine",
    "music": "album song",
    "software": "software program language framework database compiler editor browser",
    "creature": "animal bird fish snake insect mammal plant tree fruit species genus",
    "star": "planet star moon asteroid galaxy constellation",
}

# Subjects

# What follows a name in a sentence that defines it, and in one that speaks of something that it has.
IS_A = r" (?:is|are|was|were) (?:an?|the|one)\b"
POSSESSIVE = "['’]"
# What stands between the names in the title of a comparison, and after them.
COMPARISON_TITLE = (" vs ", "")
# A title that compares things, which it captures.
VERSUS = (
    r"(?:comparing |(?:a )?comparison of )(.+?),? (?:and|with|to) (.+)|(.+?) (?:vs\.?|versus|compared (?:with|to)) (.+)"
    r"|(.+?) (?:and|or) (.+?)(?: compared|: a comparison)"
)
# What stands around the subject in a title, what numbers a heading, and what shows a title to be a procedure's.
TITLE_FRAME = (
    r"^(?:(?:an? |the )?(?:\w+ )?(?:notes?|introduction|guide|history|overview|report|primer) (?:on|to|of|about) "
    r"|about |introducing |what (?:is|are) )(?:the |an? )?|\?$| (?:history|cheat ?sheet|best practices)$"
)
NUMBERING = r"(?:Step|Chapter|Part) \w+[:.] "
RUNBOOK = r"\b(?:runbook|procedure|checklist|instructions)\b"
# The small words that a name may have inside it, and what stands before a name and is no part of it.
JOINING_WORDS = "the of and in for on upon"
DEFINITE_ARTICLE = "[Tt]he "
ARTICLE = "(?:[Tt]he|[Aa]n?) "
OFFICES = "mr mrs ms dr prof professor sir president senator judge coach ceo captain lt gov governor"
# What shows a sentence to be its writer's remark, which means little away from its source.
FIRST_OR_SECOND_PERSON = r"\b(?:I|me|[Mm]y|[Yy]our?)\b"
# A capitalised word that describes a thing and does not name one.
NATIONALITY = "[A-Z][a-z]+(?:ian|ican|pean|ese|ish|ic|ern)s?|French|Dutch|German|Greek|Roman|Swiss|Latin|Arab|Soviet"
# What follows the name that a sentence is about: perhaps an aside, then the words of a definition or another verb.
# ALIAS captures another name in the aside. AFTER_KIND ends the noun that a thing is defined by.
ASIDE = r"(?:, [^,]{1,80},|(?:, or|,? (?:also )?(?:known as|called)) [^,;]{1,60}?(?= is ))"
DEFINES = r" (?:is an?|refers? to|(?:is|are) defined as|denotes)\b"
PREDICATE = (
    r"(?:['’]s \w+)? (?:[a-z]+ly |also |later |then |now |still )?(?:is|was|are|were|has|have|had|will|can|may|does|did"
    r"|became|began|won|led|took|made|wrote|built|ran|gave|said|sold|left|held|rose|fell|cost|got|lost|went|stood|[a-z]{2,}ed"
    r"|[a-z]{2,}[^\Wsuia]s(?= (?!(?:is|are|was|were|have|can|will|of|and|or|which|like)\b)))\b(?!-)"
)
ALIAS = (
    r"(?:known as|called|abbreviated(?: as)?|\bor) (?:the |an? )?[\"“]?([\w+#][\w +#'’-]{1,50}?)[\"”]?(?=[,;)]| or |$)"
)
AFTER_KIND = r" (?:that|which|who|of|in|on|at|for|from|with|by|over|to|and|where|\w{3,}ed)\b"
# A definition of a kind of thing, as opposed to one thing, and the ending of a noun for an idea.
DEFINES_A_KIND = "An? [a-z]"
ABSTRACT_ENDING = (
    r"\w{3}ing|ism|(?<!organi.a)(?<!corpora)tion|ence|(?<!univers)(?<!\bc)ity|theory|method|technique|law|effect"
)
# Nouns for a document or a part of one. With GENERIC_WORDS they make the headings that name no subject, unless a
# source sets out to define one that is DEFINABLE.
DOCUMENT_NOUNS = """abstract acknowledgement acknowledgment agenda appendix article background bibliography blog
bulletin changelog chapter checklist comparison conclusion content discussion digest doc document documentation draft
entry excerpt faq figure foreword glossary guide handbook home inbox index intro introduction journal letter log manual
meeting memo minute misc miscellaneous newsletter note notice outline overview page paper part preface primer readme
recap record reference report review roundup runbook section source step stdin summary survey table thread todo
transcript tutorial untitled update welcome"""
GENERIC_WORDS = """about advantage aim analysis answer application approach area aspect author basic benefit case cause
challenge change choice comment configuration consequence contact context core cost criticism data date day decision
definition description design detail development difference disadvantage effect evaluation event example exception
experiment fact factor feature file finding following function future general getting goal history idea impact
implementation information installation issue item key kind layer legacy level licence license life limitation line
link list main method methodology month motivation name need new number object objective option order origin outcome
pdf people phase place plan point prerequisite principle problem procedure process project proof purpose question quick
reading reason related release remark requirement resource result round rule scope setup solution stage start started
status structure study subject system task term test text theorem thing tier time tip title topic total troubleshooting
type url usage value version warning way week word work year yesterday"""
DEFINABLE = "time life number function data information history work experiment theorem"
# With STOPWORDS, the words that have a capital only because they open a sentence.
OPENING_WORDS = """unlike like despite besides today later earlier next last first second third finally overall
thereafter afterwards otherwise nonetheless furthermore two three four five six seven eight nine ten please see note
ask use run check let due prior given based near inside outside behind beyond towards toward amid early late modern
former fellow whilst whenever wherever whatever sometimes always never none nothing everyone something someone anyone
everything here's there's it's that's i'm i've we're don't yes oh hey hi thanks maybe"""
# What a writer asks of readers.
PROMOTION = "follow (?:us|me) on|star th(?:e|is) repo|subscribe to (?:our|my)|get in touch with"
# The label of a line that says where a document came from, and the heading of a section that is not its matter.
METADATA_LABEL = (
    "(?:original |primary )?(?:sources?|url|links?|title)|authors?|date|published|posted|retrieved|captured|tags|doi"
    "|accessed|(?:primary |all )?categor(?:y|ies)|arxiv(?: id)?|isbn|(?:paper|pdf|code|github)(?=: http)"
)
APPARATUS = (
    "(?:key )?references|bibliography|sources?|citations?|see also|(?:external |related )?links|further reading"
    "|metadata|(?:table of )?contents|licen[cs]e|contributing|contributors|sponsors|acknowledge?ments|authors|url"
    "|transcript|related(?: pages| articles| posts)?"
)

# Memory

# A word that turns `WORD: topic: fact` into a memory even where a question is expected is MEMORY_COMMAND.
# What stands before a fact that is to be kept, and what shows in a conversation that one is.
MEMORY_PREAMBLE = r"(?:(?:oh|ok|and|also|please),? )*remember(?: that |\s*[:,]\s*)"
ASKS_TO_REMEMBER = r"(?:(?:oh|ok|and|also|please),? )*(?:remember\b|note that|keep in mind)"
# Wording that gives a fact its category. The first that matches wins.
MEMORY_CATEGORIES = {
    "lesson": r"\b(?:root cause|the (?:fix|cause|bug|problem|mistake) (?:was|is)|turn(?:s|ed) out|lessons? learn|gotcha"
    r"|(?:fails?|failed|breaks?|broke) (?:because|unless|when|if))",
    "preference": r"\b(?:prefer(?:s|red|ences?)?|(?:I|we|user) (?:really )?(?:likes?|dislikes?|hates?)"
    r"|(?:I'd|would) rather|call me|favou?rite)\b",
    "convention": r"\b(?:always|never|must|from now on|going forward|conventions?|polic(?:y|ies)|(?:the|our) rule"
    r"|we (?:only )?use)\b|(?:^|please |[,;.] |\band )(?:don't|do not|avoid|only use|stop \w+ing|no more)\b"
    r"|\b(?:not allowed|forbidden|banned|off[- ]limits|should(?:n't| not)|under no circumstances)\b"
    r"|^no \w+ (?:in|on|to)\b",
    "decision": r"\b(?:(?:we|I)(?:'ve| have)? (?:decided|agreed|chose|settled on|switched to)|let's go with)\b",
}
# What is said for the moment, or means nothing outside its conversation.
PASSING_REMARK = (
    r"\b(?:for now|this time|right now|just yet|never ?mind)\b"
    r"|\b(?:don't|do not) (?:worry|know|think)\b|\bmust (?:have|'ve)\b|\b(?:have|'ve) never\b"
    r"|\b(?:do|touch|change|use) (?:that|this|it|so)(?: again)?\W*$"
)
# How a new fact names the one that it replaces.
REPLACES = r"\b(?:replaces|replacing|supersedes|instead of)\b"
THE_OLD_ONE = r"(?:the |my |our )?(?:old|previous|earlier|former)(?: (?:one|rule|fact|entry|note|process|policy))?"
# The names that a transcript gives each role.
# What says that something has changed; what may as well open a new rule; and what shows that the old still holds.
_CHANGED = (
    r"(?:mov|switch|migrat|chang|renam|upgrad|downgrad|lower|rais|bump|reduc|increas|shift|reschedul|relocat|swapp"
    r"|replac|transferr|dropp|ditch|retir|stopp|cancell?|decommission|deprecat|shorten|extend|revert|push)ed"
)
CHANGE = (
    r"(?<!for )(?<!right )(?<!from )\bnow\b(?! and then)|\b(?:no longer|any ?more|nowadays|these days|used to be)\b"
    r"|\b(?:scratch|forget|ignore) (?:that|what)\b|\b(?:takes?|took|taken|taking) over\b|^(?:update|correction)\b"
    rf"|\b(?:we|I|has|have|had|was|were|been|got|just|finally|'ve|'s) {_CHANGED}\b|^{_CHANGED}\b"
    rf"|\b{_CHANGED}\b[^,.;]{{0,30}}? (?:from|to|off)\b|\b(?:is|are) (?:gone|dead|retired|deprecated|obsolete)\b"
    r"|(?<='re )(?:mov|switch)ing\b|\b(?:went|gone) (?:back|up|down) to\b|\bhas left\b"
)
HENCEFORTH = (
    r"\b(?:from (?:now|today|next \w+)|going forward|starting (?:today|this|next|in|on)|as of|effective|instead(?! of)"
    r"|the new|after all|actually|stop using)\b"
)
# A standing fact is in the present tense. What tells of an event, or looks back, may be a change.
EVENT = (
    r"(?<!\bis )(?<!\bbe )(?<!\bare )(?<!\bbeen )\b\w{2,}[^e\W]ed\b(?! (?:by|on|in|with)\b)"
    r"|\b(?:was|were|got|gave|went|left|took|gone|done|shut|cut|since|until|again|forget|scratch|didn't)\b"
    r"|\b(?:here on|history|no more|change of|the old|the new)\b|'ve \w+"
    r"|\b(?:is|are) (?:out|over|off|back|cancell?ed)\b"
)
# In a conversation: what mostly opens the next order, and what shows that a sentence is about the speaker's own ways.
NOW = r"\bnow\b"
WE = r"\b(?:we|our|my|I've|I no longer)\b(?! (?:need|should|can|could|want|have to|just))"
ADDITION = r"\b(?:also|as well|in addition|another)\b|\btoo\W*$"
# What a change leaves behind. A match is those words alone.
_UNTIL = r"[^,;:]{1,40}?(?= (?:to|for|with|and|in|on|because)\b|[,;:]|\.(?:\s|$)|$)"
WHAT_IS_OVER = (
    rf"(?:(?<=\bfrom )(?!now|today|next)|(?<=moved off )|(?<=no longer )|(?<=instead of )|(?<=stopped )"
    rf"|(?<=stop using )|(?<=stop running )|(?<=dropped )|(?<=ditched )|(?<=replaced )(?!by)|(?<=replaces )"
    rf"|(?<=said about )|(?<=, not )){_UNTIL}"
    r"|[\w.-]+(?= any ?more| has left| (?:is|are|was|has been) (?:gone|dead|retired|deprecated|obsolete|replaced))"
)
# What forbids the words that follow it.
PROHIBITION = r"\b(?:never|not|no|avoid|without)\b|n't\b"
# The kinds of value that two versions of a fact may differ in. The first that matches wins.
VALUES = {
    "day": r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b",
    "time": r"\d\d?:\d\d|\d\d? ?[ap]m\b|\bnoon\b",
    "figure": r"(?<![A-Za-z\d.-])\d+(?:\.\d+)*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b",
}
# Words that any request or fact may have, whatever it is about.
VAGUE_WORDS = """use make get got need want like prefer always never please new old first last next work time user add
put go going went take give let try help tell said say show see look know think thing something anything everything way
good bad right sure okay ok thanks yes team project code change changed move moved switch switched longer anymore don
doesn didn isn ll ve re today week month day one two fix write run create set check start stop come back find"""
# A request for a whole category of memory.
ASKS_FOR_ALL = {
    "preference": r"\b(?:list )?(?:(?:my|our|the user's) preferences|do I (?:prefer|like))\b",
    "convention": r"\b(?:list )?(?:my|our|the) (?:standing )?(?:conventions|rules)\b",
    "decision": r"\b(?:list )?(?:(?:my|our|the) decisions|we decided?)\b",
    "lesson": r"\b(?:list )?(?:(?:my|our|the) lessons(?: learn\w+)?|we learn\w*)\b",
}
SPEAKERS = {
    "user": "user human me you",
    "assistant": "assistant ai agent model gpt chatgpt claude codex",
    "system": "system tool",
}

# Web pages and documents

# What a page says when it stands in for the one that was asked for, and the titles that such pages bear.
_LOG_IN = r"(?:sign|log)[ -]?(?:in|on|up)|subscribe|register|create an? (?:free )?account"
PAYWALL = (
    rf"(?:{_LOG_IN})(?: \w+){{0,5}} to (?:keep|continue|finish) reading|to (?:continue|keep) reading,? (?:please )?"
    rf"(?:{_LOG_IN})|(?:{_LOG_IN})(?: \w+){{0,3}} to (?:read|unlock) (?:the (?:rest|full)|this)"
    r"|this (?:article|content|post|story|page) is (?:only )?(?:available |reserved )?(?:only )?(?:for|to) (?:\w+ )?"
    r"(?:subscribers|members)"
)
WALL_PHRASES = {
    "a login wall": rf"(?:^|please |you (?:must|need to|have to) |and |or )(?:{_LOG_IN})(?: \w+){{0,4}} to "
    rf"(?:continue|view|see|read|access|your account)|please (?:{_LOG_IN})\W*$|you must be (?:logged|signed) in"
    r"|forgot(?:ten)? (?:your )?password\?|^(?:login|authentication|subscription) required|your session has expired",
    "a bot check": r"(?:verify(?:ing)?|confirm|prove|make sure|making sure) (?:that )?you(?: are|['’]re) (?:a |not a )?"
    r"(?:human|robot|bot)|checking (?:your browser|if the site connection)|are you a (?:robot|human)"
    r"|unusual (?:traffic|activity) from your|(?:complete|solve) the (?:security check|captcha)|ray id:"
    r"|review the security of your connection|press (?:&|and) hold to confirm|you have been blocked",
    "a page that needs a browser": r"^(?:loading|redirecting)\W*$"
    r"|(?:^|please |you (?:need to|must) )(?:enable|turn on|activate|allow) (?:javascript|js|scripts|cookies)"
    r"|^javascript (?:is|must be) (?:required|disabled|not available|enabled)|(?:site|page|app) "
    r"(?:requires|needs) javascript|your browser is (?:not |un|no longer )supported",
    "an error page": r"^(?:\W*(?:error|http|oops|sorry|[45]\d\d))*\W*(?:(?:page |file )?not found|forbidden"
    r"|access denied|unauthorized|bad gateway|internal server error|service (?:temporarily )?unavailable"
    r"|too many requests|gateway time-?out|something went wrong|an (?:unexpected )?error (?:has )?occurred)\W*$"
    r"|(?:this|that|the requested) (?:page|url|article|content)\b.{0,40}(?:not (?:be )?found|(?:n['’]t|not) exist"
    r"|no longer (?:available|exists)|(?:n['’]t|not) available|been removed)|page you(?: are|['’]re| were)? "
    r"(?:looking for|requested)|we (?:can|could)(?:n?['’]t| ?not) find (?:the|that|this) page"
    r"|you don['’]t have permission to access|(?:we are|we['’]re|site is) (?:currently )?(?:down for|under) "
    r"maintenance|this domain (?:is|may be) for sale|please try again later",
}
WALL_TITLES = {
    "a login wall": r"(?:sign|log)[ -]?in(?: to .{1,30})?",
    "a bot check": r"just a moment|attention required|(?:robot|security|bot) check|one more step|captcha",
    "a page that needs a browser": r"loading|redirecting|before you continue.{0,30}",
    "an error page": r"(?:error )?[45]\d\d(?: error)?|(?:[45]\d\d\W+)?(?:(?:page )?not found|forbidden|access denied"
    r"|bad gateway|service unavailable|(?:internal )?server error)|error",
}
# A stamp that says when a page was served: its label, the words of its moment, and what shows that moment to be
# more precise than a year. Then lines that are adverts or counters.
STAMP_LABEL = (
    r"(?:(?:this )?page (?:was )?)?(?:last )?(?:updated?|modified|edited|generated|rendered|retrieved|accessed|served"
    r"|cached|refreshed|loaded|timestamp|(?:current|server|local) time)"
)
_MONTH_OR_DAY = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\b"
MOMENT = (
    rf"{_MONTH_OR_DAY}|(?<=\d)(?:st|nd|rd|th)|[ap]\.?m\b"
    r"|\b(?:at|on|in|an?|ago|today|yesterday|just now|ms|s|(?:sec|second|min|minute|hour|day|week|month|year)s?)\b"
)
PRECISE_MOMENT = rf"\d {_MONTH_OR_DAY}|{_MONTH_OR_DAY}\.? \d|ago"
ADVERT_LABEL = "advertisement|advert|ad|sponsored(?: content| link)?|promoted"
PAGE_NOISE = (
    r"sponsored by .{1,80}|views[:： ]+[\d,]+"
    r"|[\d,.]+k? (?:views|comments|likes|shares)|(?:posted )?\d+ \w+ ago"
)
# The word before a figure's or table's number, and those around a page's. BYLINE is what is no part of an author.
FIGURE = r"Fig(?:ure|\.)"
CAPTION = rf"{FIGURE}|Table|Listing"
BEFORE_PAGE_NUMBER = r"page |p\. ?"
AFTER_PAGE_NUMBER = r" ?of ?\d{1,4}"
FIRST_PERSON = r"\b(?:I|[Mm]y|me)\b"
# The line above a quoted message, whose groups hold its date and author, and the headers above a forwarded one.
WROTE = r"(?:On )?(.+?),? (?:wrote|writes):"
MAIL_HEADERS = {"sender": "From", "date": "Sent|Date", "other": "To|Cc|Subject|Reply-To"}

# Search and questions

# The name of its Snowball stemmer, and forms that the stemmer does not bring together, the main one first.
# A language that writes particles onto its nouns gives a pattern for one as PARTICLE.
STEMMER = "english"
IRREGULAR_FORMS = """born/birth begin/began/begun bring/brought build/built buy/bought catch/caught child/children
choose/chose/chosen come/came die/death draw/drew/drawn drive/drove/driven fall/fell/fallen fight/fought
fly/flew/flown get/got give/gave/given go/went/gone grow/grew/grown hold/held keep/kept know/knew/known lead/led
lose/lost make/made man/men meet/met pay/paid rise/risen run/ran say/said see/seen sell/sold send/sent
sing/sang/sung sink/sank/sunk speak/spoke/spoken spend/spent stand/stood take/took/taken teach/taught tell/told
think/thought throw/threw/thrown win/won woman/women write/wrote/written"""
# What is asked with one word of a group is often stated with another.
SYNONYMS = """cost/price/fare/fee/tariff tall/high/height long/length wide/width deep/depth heavy/weigh/weight
far/distance fast/speed old/age build/construct/erect begin/start/initial/origin spouse/wife/husband/married
buy/purchase big/large/size inhabitants/population prefer/favourite/favorite fix/repair/mend/resolve
broken/fail/fault/error remove/delete/erase/discard change/modify/edit/alter stop/halt/terminate
keep/retain/store/save check/test/verify/evaluate allow/permit/permission ban/forbid/prohibit need/require
choose/select/pick move/migrate/transfer send/transmit connect/integrate/link safe/secure/protect danger/risk/threat
limit/maximum/cap undo/revert/rollback update/upgrade install/setup host/deploy offline/downtime/outage
watch/monitor/observe/track machine/computer/server/node app/application/program company/firm/business/enterprise
customer/client vendor/supplier/provider worker/employee/staff job/occupation/career child/kid doctor/physician
illness/disease/sick car/vehicle film/movie picture/photo trip/travel/journey/visit goal/aim/purpose benefit/advantage
drawback/disadvantage/downside rule/policy/regulation part/component/consist field/sector/industry/domain
ship/release/deliver kill/destroy/terminate folder/directory/path login/authenticate creator/founder/inventor
log/audit/record customize/tailor/bespoke error/mistake/wrong"""
# The small words inside a name, and the titles before one.
NAME_PARTICLE = "of|the|de|von|van|la|al"
HONORIFICS = "mr mrs ms miss dr doctor prof professor sir lord lady king queen emperor president saint st"
# Words that people ask with on any subject. A small wiki may seldom have them, which does not make them telling.
EVERYDAY_WORDS = """able actually always anybody anyone anything area ask aspect away back bad basically best better
bit bother call case certain check come compare deal detail difference different discuss easy end enough everyone
everything exactly example explain fact feel find fine get give go goes good guy handle happen help idea involve keep
kind know let like list little look lot main make matter mean mention need nothing okay overall people pick place plain
point possible pretty put quite real really reason right rough roughly run say see seem set show simple somebody
someone something sort sound stay stuff suppose sure take talk tell term thing think try turn typically use usually
want way whole wonder without word work"""
# What shows that a text asks. A language whose question words are not STOPWORDS lists them as ASKING,
# and they are taken out of the question, as a REQUEST is.
QUESTION_WORD = r"\b(?:who|whose|what|which|when|where|why|how)\b"
REQUEST = (
    r"\b(?:please|tell me|you know|(?-i:vs)|versus|\w+n['’]t)\b|(?<=\w)['’](?:d|ll|m|re|ve)\b"
    r"|^\W*(?:explain|describe|summari[sz]e|(?:list|name|enumerate)(?= (?:all|the|every|each|some)\b))\b"
    r"|\b(?:walk me through|remind me|a couple of|these days|(?:sound|look|seem)s? (?:alike|similar|the same))\b"
)
# What shows a question to lean on the one before.
REFERS_BACK = (
    r"^\W*(?:and|but|so|then|(?:what|how) about)\b|\b(?:it|its|they|them|their|he|him|his|she|her|else|tell me more)\b"
    r"|\b(?:that|this|these|those|there)\b(?= (?:one|source|article|page|work|mean|matter|happen)|\W*$)"
    r"|\b(?:is|are|was|were|do|does|did|of|with|for) (?:that|this|these|those)\b"
)
MEASURES = "long old tall high big large far wide deep heavy fast"
_MEASURE = "|".join(MEASURES.split())
# Words that shape a question, which the sentence that answers it seldom has. Only what is captured counts.
FRAMING = (
    rf"\bhow ({_MEASURE})\b|\b(?:what|which) (year|date|day|time)\b"
    r"|\b(kind|type|sort|name|example)s? (?:of|for)\b|\b(called|named|happened|located)\b"
)
# How a question asks for each kind of answer, and what such an answer holds besides digits and month names.
ASKS_FOR = {
    "date": r"^\W*when\b|\b(?:what|which) (?:year|date|century|decade)",
    "amount": rf"\bhow (?:many|much|{_MEASURE})|percent",
    "list": r"^\W*(?:list|name|enumerate)\b|\b(?:what are|all (?:of )?the|which (?!is|was|has|does)\w+s)\b",
    "steps": r"\bhow (?:do|does|can|should|would|to)\b|\b(?:steps|procedure)\b",
    "reason": r"\bwhy\b|\bthe (?:reason|point)\b",
    "comparison": r"\b(?:differen\w+|differs?|compar\w+|versus|vs|alike|apart|which (?:is|does) w\w+)\b",
    "definition": r"^\W*(?:what|who)(?:['’]s| is| was) (?:\S+ ){0,2}\S+$",
}
# Questions about a whole source, the whole wiki, or its history. DOCUMENT_WORDS are what such a question calls them.
BROAD = {
    "changes": r"\b(?:chang(?:ed|es)|new|added|happened|updated?s?|ingested|c[ao]me in|arrived|landed"
    r"|catch me up|I miss(?:ed)?|additions|different)\b",
    "overview": r"\b(?:themes?|topics?|subjects|big picture|overall|(?:main|key|big|recurring) (?:ideas|threads)"
    r"|in common|common threads?|keeps? coming (?:up|back)|recur\w*)\b"
    r"|\b(?:wiki|collection|knowledge base|all (?:of )?this)(?: \w+)? (?:about|cover|contain)"
    r"|what(?:['’]s| is) in (?:this|the|my) wiki",
    "summary": r"\b(?:summari[sz]e|summary|sum up|gist|tl;?dr|recap|rundown|overview of|in a nutshell|takeaways?"
    r"|short(?:er)? version|boil down|in (?:a few|one|two|three) (?:sentences?|lines?|words)"
    r"|(?:main|key) (?:points?|messages?))\b|\b(?:article|doc(?:ument)?|page|paper|piece|post|source|report)s?\b.{0,60}"
    r"\b(?:about|say|cover)\W*$",
}
DOCUMENT_WORDS = (
    r"\b(?:articles?|documents?|docs?|pages?|papers?|pieces?|posts?|sources?|notes|files?|wiki|write-?ups?|collection|material"
    r"|knowledge base|everything|anything|main|major|key"
    r"|short|quick(?:ly)?|brief(?:ly)?|give|show|list|whole|cover\w*|say)\b"
)
ONE_SOURCE = r"\b(?:article|doc(?:ument)?|page|paper|piece|post|source|write-?up)\b"
SEVERAL_SOURCES = r"\b(?:(?:article|doc|document|page|paper|post|source|note)s|material|collection)\b"
# Spans of time that end today, by the days that they go back. TIME_UNITS are the days in each unit of COUNTED_SPAN,
# which captures a number and a unit. A weekday or a date needs neither.
SPANS = {r"\btoday\b|this morning": 0, r"\byesterday\b": 1, r"\b(?:recent(?:ly)?|lately|latest|weekend)\b": 7}
COUNTED_SPAN = r"\b(?:(?:last|past|this) |(?=\w+ \w+ ago))(?:(\w+) )??(day|week|month|year)s?\b(?: ago)?"
TIME_UNITS = {"day": 1, "week": 7, "month": 31, "year": 366}
SINCE = r"\b(?:since|last)\b"
# How a heading or paragraph that is one step of a procedure begins.
STEP = r"step (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b"
STATES = {
    "date": r"centur|(?i:\b(?:yesterday|tomorrow|ago|(?:last|next) (?:\w+day|week\w*|month|year|night))\b)",
    "definition": r"^(?:\S+ ){1,4}(?:is|was) (?:an?|the) ",
    "reason": r"\b(?:because|so that|in order to|ensur\w+|reason|due to|therefore)\b",
    "amount": r"(?i:\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|thousand)\b)",
}
# A pronoun that opens a sentence and stands for the subject of the one before.
PRONOUN = r"(?:It|Its|He|His|She|Her|They|Their)\b"

# Figures and dates

# In order, with a slash between the names of one. A month's name counts before a year, where AFTER_DAY looks back
# on the number of a day, and wherever CERTAIN_MONTH matches. DAY_TO_MONTH is what stands between the two.
MONTHS = """January/Jan February/Feb March/Mar April/Apr May June/Jun July/Jul August/Aug September/Sep/Sept
October/Oct November/Nov December/Dec"""
_FULL_MONTHS = "|".join(names.split("/")[0] for names in MONTHS.split() if names != "May")
_SHORT_MONTHS = "|".join(name for names in MONTHS.split() for name in names.split("/")[1:] or [names])
CERTAIN_MONTH = rf"(?:{_FULL_MONTHS})\b|(?<=[\w,] )May\b|(?:{_SHORT_MONTHS})\b\.?(?= \d)"
DAY_TO_MONTH = " (?:of )?"
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
# What shows four digits to be a year, and what shows them to be a count.
BEFORE_YEAR = r"\b(?:in|since|until|before|after|during|year|as of) "
COUNTED_NOUN = r" (?:(?!was|has)[a-z]{2,}s|people|men|women|staff)\b"

# Numbers in words. NUMBER_JOINT stands before the smaller part of one, and WEAK_NUMBERS are often no number.
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBER_WORDS = (
    {word: value for series in (_SMALL, _ORDINALS) for value, word in enumerate(series)}
    | {word: 20 + 10 * at for at, ten in enumerate(_TENS) for word in (ten, ten[:-1] + "ieth")}
    | {"twice": 2, "thrice": 3}
)
SCALE_WORDS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "m": 10**6}  # After an amount of money.
NUMBER_JOINT = "(?<=ty)[ -]|(?:(?<=red)|(?<=sand)|(?<=lion)) (?:and )?"
ORDINAL_ENDING = "st|nd|rd|th"
WEAK_NUMBERS = "one first second"

# The spellings of each unit, in lower case, with a dash for a space.
UNITS = {
    "%": "% percent per-cent",
    "m": "m metre meter",
    "nm": "nm nanometre nanometer",
    "mm": "mm millimetre millimeter",
    "cm": "cm centimetre centimeter",
    "km": "km kilometre kilometer",
    "inch": "inch inches",
    "ft": "ft foot feet",
    "yd": "yd yard",
    "mi": "mi mile",
    "m2": "m2 square-metre square-meter",
    "ft2": "sq-ft square-foot square-feet",
    "acre": "acre",
    "ha": "ha hectare",
    "km2": "km2 sq-km square-kilometre square-kilometer",
    "mi2": "sq-mi square-mile",
    "l": "litre liter",
    "m3": "m3 cubic-metre cubic-meter",
    "g": "g gram",
    "mg": "mg milligram",
    "lb": "lb",
    "kg": "kg kilogram",
    "t": "ton tonne",
    "kw": "kw kilowatt",
    "mw": "mw megawatt",
    "gw": "gw gigawatt",
    "kb": "kb kilobyte",
    "mb": "mb megabyte",
    "gb": "gb gigabyte",
    "tb": "tb terabyte",
    "s": "second",
    "ms": "ms millisecond",
    "min": "min minute",
    "h": "hour",
    "day": "day",
    "week": "week",
    "month": "month",
    "year": "year",
    "°C": "°c degrees-celsius",
    "°F": "°f degrees-fahrenheit",
    "Hz": "hz hertz",
    "rpm": "rpm",
    "V": "volt",
    "$": "dollar usd",
    "€": "euro eur",
    "£": "gbp",
    "pound": "pound",
    "yuan": "yuan rmb cny",
    "yen": "yen jpy",
    "crown": "crown krona kronor krone kroner",
    "franc": "franc",
    "rupee": "rupee",
    "rouble": "rouble ruble",
    "peso": "peso",
    "cent": "cent",
}
NATION_OF_CURRENCY = " (?:US|[A-Z][a-z]+)(?= (?:dollar|crown|kron|franc|pound|rupee|peso|yuan|yen))"
# Words that bound an amount, before it and after it.
BOUND_BEFORE = {
    "over": r"\b(?:not? (?:less|fewer) than|(?:more|greater|higher|longer|larger) than|over|above|at least|upwards of"
    r"|in excess of|exceed\w*|minimum of)|>=?|-g[te]|≥",
    "under": r"\b(?:not? more than|not exceed\w*|(?:less|fewer|lower|shorter|smaller) than|under|below|at most|up to"
    r"|within|maximum of)|<=?|-l[te]|≤",
    "about": r"\b(?:about|around|approximately|approx\.|roughly|nearly|almost|some|circa|c\.|close to|an estimated"
    r"|as \w+ as)|~",
}
BOUND_AFTER = {"over": r"\+|-plus| or more\b", "under": r" or (?:less|fewer)\b", "about": r" or so\b"}
# A word that denies.
NEGATION = (
    r"\b(?:not(?! (?:only|just|merely)\b)|no(?![.-])|never|none|neither|nor|without|cannot|nobody|nothing|nowhere)\b"
    r"|n['’]t\b"
)

# Sentence boundaries

# Abbreviations, in lower case: those that never end a sentence, those that do not before a number, and those that
# do only before one of the OPENERS. A language that writes "3." for "third" gives what stands BEFORE_ORDINAL and
# AFTER_ORDINAL; either is enough, so neither may be common at a sentence's edge in another language.
ABBREVIATIONS = "mr mrs ms dr prof st mt rev gen col lt sgt capt gov sen rep hon fr vs v cf e.g i.e approx dept messrs"
ABBREVIATIONS_BEFORE_NUMBER = "ca fig figs eq vol pp p ch sec op est no nos jan feb aug sept sep oct nov dec"
ABBREVIATIONS_AT_END = "inc ltd co corp etc a.m p.m jr sr ft al ed eds bros"
OPENERS = "The It He She They This These In A An We But However Its His Her There After"

# Files that people write

# Headings of SCHEMA.md, and the column of tags in a table there. Other languages name the built-in PAGE_TYPES,
# and one without spaces gives TAG_RULE: words that show a short item to be a rule about tags, not a tag.
TYPES_HEADING = "page types"
DOMAIN_HEADING = "^domain"
TAXONOMY_HEADING = r"taxonomy|\btags\b|\btag (?:list|set|system|vocabulary|categories)"
TAG_COLUMN = r"\W*tags?\b"
# What a sync tool puts in brackets after the name of a file that two machines changed.
CONFLICTED_COPY = r"conflicted copy|(?:case|sync|encoding|whitespace) conflict|sfconflict"
# In an index, on a page, in its frontmatter and in its footnotes.
TOTAL_PAGES = "Total pages"
OPEN_QUESTIONS = "(?:open|unanswered|unresolved) questions?"
LOW_CONFIDENCE = "low"
BEFORE_LINE_NUMBER = r"lines?\s"
# Words by which two titles may differ and still be one.
TITLE_FILLERS = "a an the of and for vs versus"
# What stands between a secret's name and its value. Other languages name a PASSWORD and a SECRET_KEY.
IS = " is "
