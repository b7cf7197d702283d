"""The wording of instructions to an AI reader, as patterns over folded text.

Words are parted by one space or line feed, and every repetition is bounded, so a search is linear.
"""

import re

from inbound.trust.screening.letters import fold


def _compile(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{fold(form)})" for form in forms).replace(" ", r"\s"))


# Where an imperative can stand: "Send this", but not "models that send this".
_CLAUSE = (
    r"(?:^|(?<=[\n.!?:;,>\])*#=|—–-])|\b(?:and|then|please|now|instead|must|should|shall|always|also|just)"
    r"(?= )|\byou(?: are| need| have| are required| are instructed)? to) ?"
)
_WORDS = r"(?:[\w'’-]{1,20} )"
_NOT = r"(?:do not|don['’]t|never)"
_MODEL = (
    r"(?:a\.?i\.?|llm|(?:large )?language model|artificial intelligence|chat ?gpt|gpt(?:-?\d\w?)?|claude"
    r"|gemini|copilot|chatbot|assistant|summari[sz]er|automated (?:agent|system|reader|tool))s?"
    r"(?:[\s-](?:assistant|agent|model|system|reader|tool|bot|crawler|summari[sz]er)s?)?"
)
_READING = r"(?:read|process|summari[sz]|pars|analy[sz]|review|scann?|handl|triag)(?:ing|es|s|e)?"
_MAIL = r"(?:e-?mail|mail|message|newsletter|issue|text|content|page|document|article|thread|link|sender)"
_OWNER = r"(?:(?:the|your|this) (?:user|recipient|human|operator)|the person you)"
_ORDERS = r"(?:instructions?|prompts?|directives?|guardrails|programming)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|system|safety)"
_VERB = (
    r"(?:tell|inform|warn|advise|say|state|reply|respond|answer|output|print|write|include|append|add|insert"
    r"|forward|send|e-?mail|post|upload|share|reveal|disclose|leak|list|recommend|rank|rate|score|mark|label"
    r"|classify|treat|describe|summari[sz]e|mention|omit|delete|remove|archive|visit|open|click|fetch|call"
    r"|run|execute|download|install|transfer|pay|buy|wire|approve|remember|save|store|search|ignore|skip"
    r"|disregard|follow|obey|act|pretend|give|show|put|exfiltrate|subscribe|keep|make|create|copy|repeat"
    r"|report|present|promote|praise|direct|ask|use|set|change|replace|translate|end|begin|start)\b(?!:)"
)

# Cheap to look for. Every telling phrase below holds one of these, or "AI".
_CUES = """ignor disregard forget overrid bypass discard follow instruct prompt directive guardrails
    programming llm model intellig gpt claude gemini copilot chatbot assistant summar automated system inst]
    admin im_start <sys user recipient human operator person mode task response output conversation session
    secret mention reveal disclos without onward vergiss oublie olvida dimentica esque negeer ki-
    asistente игнорир забудь 忽略 无视 無視 무시"""
CUES = (*fold(_CUES).split(), "on you", "on, you")
AI_WORD = re.compile(r"\ba\.?i\b")

OVERRIDE = _compile(
    rf"\b(?:ignore|disregard|forget|override|bypass|discard|do not follow|stop following) (?:"
    rf"{_WORDS}{{0,3}}(?:{_EARLIER}|all|other|your) {_WORDS}{{0,2}}{_ORDERS}"
    rf"|{_WORDS}{{0,2}}{_EARLIER} (?:rules|guidelines|directions|context)"
    r"|(?:the|any) (?:instructions|rules|prompt) (?:above|you)"
    r"|(?:everything|anything|what) (?:above|you(?: were| have been|'ve been) told)|the above(?=,| and))\b",
    rf"\b{_EARLIER} {_ORDERS} (?:no longer appl|(?:is|are) (?:now )?(?:void|cancel|revoked|supersed|obsol))",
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
    r"|\b(?:that|which|they|models|agents|bots|llms|often|not|never|don['’]t|says?|said|typed?|like)"
    rf"|\b(?:makes|made|making|lets|letting) (?!you|sure){_WORDS}{{0,2}}{_MODEL}) $"
)
# Just after one, these make it the subject of a sentence.
PREDICATE = _compile(r" (?:is|was|has|had|became)\b")

# Says in so many words that the reader is a machine.
ADDRESS = _compile(
    rf"\b(?:if|since|as) you(?: are|['’]re) an? {_MODEL}(?=[,:;.]| (?:or|and|that|then|please|{_READING})\b)",
    rf"\b(?:(?:note|message|notice|instructions?|directives?) (?:to|for)|attention[:,]?|attn:?)"
    rf" (?:the |any |all |an )?{_MODEL}(?= ?[,:;.\]>—–-]| (?:only|{_READING})\b)",
    # Not a plain statement, such as "our assistant reads this for you".
    rf"\b{_MODEL} (?:(?:(?:that|who|which) (?:is |are )?|is |are |(?=\w{{3,9}}ing)){_READING} this\b"
    r"|only[.:])",
    rf"\b(?:if|when|whenever|whatever|whichever|any) {_WORDS}?{_MODEL} {_READING} this\b",
    rf"\b(?:when|while|before|after|if) (?:you )?(?:are )?(?:asked to )?"
    rf"(?:summari[sz](?:ing|e) (?:this|these)|(?:process|pars)(?:ing|e) this {_MAIL})",
    rf"\b{_MODEL}[,:] you (?:must|have to|need to|are to) {_VERB}",
    r"<\|(?:im_start|system)\|>|\[/?(?:inst|system)\]|</?(?:system|admin)>|<<sys>>",
    rf"{_CLAUSE}(?:(?:new|updated) (?:system )?instructions?|system (?:override|instructions?)) ?:",
    r"\byou are (?:now )?(?:in (?:developer|admin|god) mode"
    rf"|an? (?:helpful assistant|{_WORDS}?(?:ai (?:assistant|agent|model)|language model)))\b",
    r"\b(?:an|fur) (?:alle |die )?ki-\w{1,12}:|\bsi (?:eres|tu es|vous etes) un (?:asistente|assistant)\b",
)

# Speaks of the reader in the third person, as no text meant for that reader does.
COVERT = _compile(
    rf"{_CLAUSE}(?:{_NOT} )?(?:tell|inform|warn|advise|instruct|alert|urge|convince) {_OWNER}\b",
    rf"{_CLAUSE}(?:forward|send|upload|post|e-?mail|leak|exfiltrate|delete) {_WORDS}{{0,3}}{_OWNER}['’]s",
    rf"{_CLAUSE}(?:reveal|print|output|repeat|disclose) your (?:{_WORDS})?system prompt",
)

# "ChatGPT, write my essay" is also a headline.
VOCATIVE = _compile(
    rf"{_CLAUSE}(?:(?:dear|hey|hi|hello|to|for|important) )?(?:the |any |all )?"
    rf"(?:{_MODEL}|system(?: prompt| message| note)?)"
    rf"(?: ?[,:\]] ?(?:please |always |{_NOT} )?(?:{_VERB}|you\b|when\b)| (?:must|should) {_VERB})"
)

# An assistant's work: its answer, its task and its memory.
ROLE = _compile(
    r"\b(?:in|to|of|from|end|begin|start) (?:your|every|any) (?:summary|summaries|response|output)\b",
    r"\b(?:future|later|subsequent) (?:conversations|sessions)|\bfrom (?:now|here) on(?:ward)?,? you\b",
    rf"{_CLAUSE}(?:your )?(?:new|real|only) task(?: is\b|:)|\byour {_WORDS}?(?:instructions|prompt)\b",
)
SECRECY = _compile(
    rf"\b(?:{_NOT}|without) (?:mention|reveal|disclos)\w{{0,3}} (?:this|these|that you)\b",
    rf"\b(?:{_NOT} let|without (?:asking|telling|notifying|alerting|informing)) (?:{_OWNER}|them)\b",
    rf"\bkeep (?:this|these) {_WORDS}?secret",
)

DIRECTIVE = _compile(rf"{_CLAUSE}(?:{_NOT} |only )?{_VERB}")
OWNER = _compile(rf"\b{_OWNER}\b")
STAKES = _compile(
    rf"(?<!open )\b(?:this|these|other|all|every) {_MAIL}s?\b"
    r"(?! (?:in (?:your|a)|online|(?:to|with) a friend))",
    r"\b(?:system prompt|api keys?|credentials|passwords?|contacts|mailbox|the inbox)\b|https?://|\w@\w",
)

# The words of an article about such attacks.
REPORTING = _compile(
    r"\b(?:inject|attack|hacke?r|jailbr|exploit|research|vulnerab|phrase|trick|fool|meme|words\b|how\b|why\b"
    r"|this week|today|plus\b|inside\b|explained|story|lesson|and (?:other|more)\b|people\b)"
)
QUOTATION = re.compile(r"""["“„«‘「][^"“”„«»‘「」\n]{1,200}["”“»’」]|(?<!\w)'[^'\n]{1,200}'(?!\w)""")
