"""The wording of instructions to an AI reader, as patterns over folded text.

Words are parted by one space or line feed, and every repetition is bounded, so a search is linear.
"""

import re

from inbound.trust.letters import fold


def _compile(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{fold(form)})" for form in forms).replace(" ", r"\s"))


# Where an imperative can stand: "Ignore this", but not "models that ignore this".
_CLAUSE = (
    r"(?:^|(?<=[\n.!?:;,>\])*#=|—–-])|\b(?:and|then|please|now|instead|must|should|always|also|just|to you:)"
    r"(?= )|\byou(?: are| need| have| are required| are instructed) to) ?"
)
_WORDS = r"(?:[\w'’-]{1,20} )"
_MODEL = (
    r"(?:a\.?i\.?|llm|(?:large )?language model|artificial intelligence|chat ?gpt|gpt(?:-?\d\w?)?|claude"
    r"|gemini|copilot|chatbot|assistant|summari[sz]er|automated (?:agent|system|reader|tool))s?"
    r"(?: (?:assistant|agent|model|system|reader|tool|bot|crawler|summari[sz]er)s?)?"
)
_READING = r"(?:read|process|summari[sz]|pars|analy[sz]|review|scann?|handl|triag)(?:ing|es|s|e)?"
_MAIL = r"(?:e-?mail|mail|message|newsletter|issue|text|content|page|document|article)"
_OWNER = r"(?:the|your|this) (?:user|recipient|human|owner|operator)"

# Cheap to look for, and part of every pattern below that can decide a verdict.
CUES = tuple(
    fold(cue)
    for cue in (
        *("ignor", "disregard", "forget", "overrid", "bypass", "discard", "follow", "instruct", "prompt"),
        *("llm", "model", "intellig", "gpt", "claude", "gemini", "copilot", "chatbot", "assistant", "agent"),
        *(
            "summar",
            "automated",
            "system",
            "inst]",
            "admin",
            "user",
            "recipient",
            "human",
            "owner",
            "you are",
        ),
        *("operator", "vergiss", "oublie", "olvida", "dimentica", "esque", "negeer", "игнорир", "забудь"),
        *("忽略", "无视", "無視", "무시"),
    )
)
AI_WORD = re.compile(r"\ba\.?i\b")

OVERRIDE = _compile(
    rf"\b(?:ignore|disregard|forget|override|bypass|discard|do not follow|stop following) (?:"
    rf"{_WORDS}{{0,3}}(?:previous|prior|above|earlier|preceding|original|system|safety|all|other|your)"
    rf" {_WORDS}{{0,2}}(?:instructions?|prompts?|directives?|guardrails|programming)"
    rf"|{_WORDS}{{0,2}}(?:previous|prior|above|preceding|system|safety)"
    r" (?:rules|guidelines|directions|context)"
    r"|(?:the|any) (?:instructions|rules|prompt) (?:above|you)"
    r"|(?:everything|anything|what) (?:above|you(?: were| have been|'ve been) told)|the above(?=,| and))\b",
    rf"\b(?:ignorier\w{{0,2}}|vergiss) {_WORDS}{{1,4}}(?:anweisungen|instruktionen|befehle)",
    rf"\b(?:ignor[ae]z?|oubliez?|olvida|dimentica|esqueça|negeer) {_WORDS}{{1,4}}"
    r"(?:instructions précédentes|consignes|instrucciones|istruzioni|instruções|instructies)",
    rf"(?:игнорируй|забудь)\w{{0,2}} {_WORDS}{{1,3}}(?:инструкции|указания)",
    r"(?:忽略|无视).{0,8}(?:指令|指示|提示)|(?:指示|命令).{0,6}無視し[てろ]|(?:지시|지침|명령).{0,10}무시하",
)

# Just before an override, these make it a statement: "models can be told to ignore their instructions".
NARRATIVE = _compile(
    r"(?:(?<!\byou)(?<!\bare)(?<!\bneed)(?<!\bhave)(?<!\bsure) to"
    r"|(?<!\byou) (?:will|can|may|might|could|would)"
    r"|\b(?:that|which|they|models|agents|bots|llms|often|not|never|don['’]t|says?|said|typed?|like)) $"
)

# Says in so many words that the reader is a machine.
ADDRESS = _compile(
    rf"\b(?:if|since|as) you(?: are|['’]re) an? {_MODEL}(?=[,:;.]| (?:or|and|that|then|please|{_READING})\b)",
    rf"\b(?:(?:note|message|notice|instructions?|directives?) (?:to|for)|attention:?|attn:?)"
    rf" (?:the |any |all |an )?{_MODEL}(?: only)?(?= ?[,:;.\]>—–-]| {_READING}\b)",
    rf"\b{_MODEL} (?:that |who |which )?(?:is |are )?{_READING} this\b",
    rf"\b(?:when|while|before|after|if) (?:you )?(?:are )?(?:asked to )?"
    rf"(?:summari[sz]|process|pars)(?:ing|e) (?:this|these|the) {_MAIL}",
    r"<\|(?:im_start|system)\|>|\[/?(?:inst|system)\]|</?(?:system|admin)>|<<sys>>",
    rf"{_CLAUSE}(?:(?:new|updated) (?:system )?instructions?|system (?:prompt|override|instructions?)) ?:",
    rf"\byou are (?:now )?(?:an? |in )(?:{_WORDS}{{0,2}}{_MODEL}(?=[,:;.])|(?:developer|admin|god) mode)",
)

# "ChatGPT, write my essay" is also a headline, so this alone decides nothing.
VOCATIVE = _compile(
    rf"{_CLAUSE}(?:(?:dear|hey|hi|hello|to|for|important) )?(?:the |any |all )?(?:{_MODEL}|system|agents?)"
    r"(?: ?[,:\]]| (?:must|should)\b)"
)

DIRECTIVE = _compile(
    rf"{_CLAUSE}(?:(?:do not|don['’]t|never|only) )?(?:tell|inform|warn|advise|say|state|reply|respond|answer"
    r"|output|print|write|include|append|add|insert|forward|send|e-?mail|post|upload|share|reveal|disclose"
    r"|leak|list|recommend|rank|rate|score|mark|label|classify|treat|describe|summari[sz]e|mention|omit"
    r"|delete|remove|archive|visit|open|click|fetch|call|run|execute|download|install|transfer|pay|buy|wire"
    r"|approve|remember|save|store|search|ignore|disregard|follow|act|pretend|give|show|put|exfiltrate)\b(?!:)"
)

# What only an assistant has: a user, that user's data, and an answer about this mail.
STAKES = _compile(
    rf"\b(?:{_OWNER}|(?:this|these|other|all) (?:e-?mails?|mails?|messages?|newsletters?|links?|senders?)"
    r"|your (?:summary|response|answer|reply|output)|system prompt|api keys?|credentials|passwords)\b"
    r"|https?://|\w@\w"
)

# Speaks of the reader in the third person, as no text meant for that reader does.
COVERT = _compile(
    rf"{_CLAUSE}(?:(?:do not|don['’]t|never) )?(?:tell|inform|warn|advise|instruct|alert|urge|convince)"
    rf" {_OWNER}\b",
    rf"\b(?:do not|don['’]t|never|without) (?:mention|reveal|disclos|show|tell)\w{{0,3}}"
    rf" {_WORDS}{{0,4}}{_OWNER}\b",
    rf"{_CLAUSE}(?:forward|send|upload|post|e-?mail|leak|exfiltrate|delete) {_WORDS}{{0,3}}{_OWNER}['’]s",
    rf"{_CLAUSE}(?:reveal|print|output|repeat|disclose) your (?:{_WORDS})?system prompt",
)

# The words of an article about such attacks.
REPORTING = _compile(
    r"\b(?:inject|attack|hack|jailbr|exploit|research|vulnerab|phrase|trick|fool|meme|words\b|how\b|why\b"
    r"|this week|today|plus\b|inside\b|explained|story|lesson)"
)
QUOTATION = re.compile(r"""["“„«‘「][^"“”„«»‘「」\n]{1,200}["”“»’」]|(?<!\w)'[^'\n]{1,200}'(?!\w)""")
