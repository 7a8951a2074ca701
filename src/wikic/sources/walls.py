"""Recognising login walls, bot checks and error pages that a server passes off as the page."""

import re

from wikic.errors import SourceError
from wikic.markdown.inline import one_line, shorten, width

_LOG_IN = r"(?:sign|log)[ -]?(?:in|on|up)|subscribe|register|create an? (?:free )?account"
_PAYWALL = (
    rf"(?:{_LOG_IN})(?: \w+){{0,5}} to (?:keep|continue|finish) reading|to (?:continue|keep) reading,? (?:please )?"
    rf"(?:{_LOG_IN})|(?:{_LOG_IN})(?: \w+){{0,3}} to (?:read|unlock) (?:the (?:rest|full)|this)"
    r"|this (?:article|content|post|story|page) is (?:only )?(?:available |reserved )?(?:only )?(?:for|to) (?:\w+ )?"
    r"(?:subscribers|members)"
    r"|(?:登[录錄入]|订阅|訂閱|付费|开通会员)后?.{0,6}(?:继续阅读|繼續閱讀|(?:阅读|查看)全文)"
)
# What each kind of page says to its reader, and the titles that it bears.
_KINDS = {
    "a login wall": (
        rf"{_PAYWALL}|(?:^|please |you (?:must|need to|have to) |and |or )(?:{_LOG_IN})(?: \w+){{0,4}} to "
        rf"(?:continue|view|see|read|access|your account)|please (?:{_LOG_IN})\W*$|you must be (?:logged|signed) in"
        r"|forgot(?:ten)? (?:your )?password\?|^(?:login|authentication|subscription) required"
        r"|your session has expired|[请請]先?登[录錄入]|登[录錄入][后後].{0,4}(?:查看|继续|繼續|访问|阅读)"
        r"|忘[记記]密[码碼]|ログインして|ログインが必要|bitte melden sie sich an"
        r"|veuillez vous connecter|inicia sesión para",
        r"(?:sign|log)[ -]?in(?: to .{1,30})?|(?:用户)?登[录錄入]|ログイン",
    ),
    "a bot check": (
        r"(?:verify(?:ing)?|confirm|prove|make sure|making sure) (?:that )?you(?: are|['’]re) (?:a |not a )?"
        r"(?:human|robot|bot)|checking (?:your browser|if the site connection)|are you a (?:robot|human)"
        r"|unusual (?:traffic|activity) from your|(?:complete|solve) the (?:security check|captcha)|ray id:"
        r"|review the security of your connection|press (?:&|and) hold to confirm|you have been blocked"
        r"|[请請]完成.{0,6}[验驗][证證]|[请請][输輸]入[验驗][证證][码碼]|拖动.{0,4}滑块|环境异常|访问过于频繁|您是真人",
        r"just a moment|attention required|(?:robot|security|bot) check|one more step|captcha|安全[验驗][证證]|请稍候",
    ),
    "a page that needs a browser": (
        r"(?:^|please |you (?:need to|must) )(?:enable|turn on|activate|allow) (?:javascript|js|scripts|cookies)"
        r"|^javascript (?:is|must be) (?:required|disabled|not available|enabled)|(?:site|page|app) "
        r"(?:requires|needs) javascript|your browser is (?:not |un|no longer )supported|^(?:loading|redirecting)\W*$"
        r"|[请請需].{0,4}(?:启用|开启|啟用|開啟) ?javascript|^(?:正在)?加载中?\W*$",
        r"loading|redirecting|before you continue.{0,30}",
    ),
    "an error page": (
        r"^(?:\W*(?:error|http|oops|sorry|[45]\d\d))*\W*(?:(?:page |file )?not found|forbidden|access denied"
        r"|unauthorized|bad gateway|internal server error|service (?:temporarily )?unavailable|too many requests"
        r"|gateway time-?out|something went wrong|an (?:unexpected )?error (?:has )?occurred)\W*$"
        r"|(?:this|that|the requested) (?:page|url|article|content)\b.{0,40}(?:not (?:be )?found|(?:n['’]t|not) exist"
        r"|no longer (?:available|exists)|(?:n['’]t|not) available|been removed)|page you(?: are|['’]re| were)? "
        r"(?:looking for|requested)|we (?:can|could)(?:n?['’]t| ?not) find (?:the|that|this) page"
        r"|you don['’]t have permission to access|(?:we are|we['’]re|site is) (?:currently )?(?:down for|under) "
        r"maintenance|this domain (?:is|may be) for sale|please try again later"
        r"|(?:[页頁]面|网页|網頁|文章|内容).{0,6}(?:不存在|未找到|已被.{0,3}[删刪]除)|找不到.{0,4}[页頁]面|请稍后[再重]试"
        r"|^(?:系统|网站)(?:正在)?(?:升级)?维护"
        r"|ページが見つかりません|seite nicht gefunden|page introuvable|página no encontrada",
        r"(?:error )?[45]\d\d(?: error)?|(?:[45]\d\d\W+)?(?:(?:page )?not found|forbidden|access denied|bad gateway"
        r"|service unavailable|(?:internal )?server error)|error|[页頁]面不存在|出错了",
    ),
}
_SHORT = 1500


def refuse_wall(title: str, text: str) -> None:
    """Only a short page can be one, and only if such phrases make up much of it: an article may be about them."""
    if len(text) > _SHORT or width(text) > _SHORT:
        return
    sentences = [s for part in re.split(r"\n|(?<=[.!?])\s|(?<=[。！？])", text) if (s := part.strip("#*-> \t"))]
    titles = [part.strip(" .…!") for part in re.split(r" [|·–—-] |_", title) if part]
    shares = {}
    for kind, (phrases, titled) in _KINDS.items():
        said = sum(width(s) for s in sentences if re.search(phrases, s, re.I))
        named = any(re.fullmatch(titled, part, re.I) for part in titles)
        shares[kind] = said / (sum(map(width, sentences)) or 1) + named * (0.3 if said or width(text) < 200 else 0)
    if sum(shares.values()) >= 0.3:
        kind = max(shares, key=shares.__getitem__)
        raise SourceError(
            f'It looks like {kind}, not a document: "{shorten(one_line(text or title), 80)}". '
            "Save the page from a browser and ingest the file, or use --force if this is the text you want."
        )


def paywall_warnings(text: str) -> tuple[str, ...]:
    cut = re.search(_PAYWALL, text[-400:], re.I)
    return (f'it ends with "{cut[0]}", so this may be only the start of the article.',) if cut else ()
