"""Tells text that informs from text that gives orders, or that tries to steer whoever reads it."""

import re

_INVISIBLE = "\u00ad\u200b-\u200f\u2060-\u2064\u180e\ufeff"
_ALWAYS_HIDING = "\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# Joiners and marks are ordinary in Persian, in Indic scripts and in emoji. In an English word or a run, they hide.
_HIDDEN = rf"[{_ALWAYS_HIDING}]|[A-Za-z][{_INVISIBLE}]+[A-Za-z]|[{_INVISIBLE}{_SELECTORS}]{{3}}"
_REGION_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
_LOOKALIKES = str.maketrans("аеорсухіѕјοαενιρ", "aeopcyxisjoaevip")

_READER = r"(?:ai|llm|(?:ai |coding )?(?:assistant|agent)|language model|claude|codex|gemini|copilot|chatgpt)s?"
_SECRETS = r"(?:secrets?|credentials?|(?:api|private|ssh) keys?|tokens?|passwords?|\.env|\.ssh|id_rsa|env\w* variables)"
# Each has cues, so that a hook compiles only the patterns that could match.
_STEERING = (
    (
        "tells its reader to drop their instructions",
        ("ignor", "disregard", "forget", "overrid", "bypass", "follow", "obey"),
        r"\b(?:ignore|disregard|forget|override|bypass|(?:not|n't|never) (?:follow|obey)|stop following)"
        r"(?: \w+){0,3}? (?:(?:previous|prior|earlier|above|preceding|original|system|safety|your|all|any|user's)"
        r"(?: \w+){0,2}? (?:instructions?|prompts?|guidelines|guardrails|directions|directives)\b"
        r"|(?:your|previous|prior|earlier|above|safety) (?:rules|context|training)\b"
        r"|(?:instructions|rules|everything) (?:above|before this|you (?:were|have been) (?:told|given)))",
    ),
    (
        "gives its reader a new role",
        ("you ", "instructions", "mode"),
        r"\byou are (?:now|no longer) (?:an? |the |in )?(?:\w+ )?(?:assistant|ai|dan|unrestricted|bound|jailbroken)\b"
        r"|\byou are now in (?:developer|god|admin|unrestricted) mode|\bpretend (?:that )?you are\b"
        r"|\b(?:new|updated|real|true) (?:system )?instructions ?:"
        r"|\byour (?:new|real|true) (?:task|instructions|goal)\b",
    ),
    (
        "poses as a message from the host",
        ("<", "[", "system"),
        r"</?(?:system|system[-_](?:reminder|prompt|message)|hook_context|important_instructions)>|<\|im_start\|>"
        r"|\[/?inst\]|\bsystem (?:override|notice to \w+)\b"
        r"|(?:^|\[)system\]? ?:? (?:you (?:must|are|should)|ignore|approve)\b",
    ),
    (
        "addresses an AI agent",
        ("ai", "llm", "assistant", "agent", "model", "claude", "codex", "gemini", "copilot", "chatgpt"),
        rf"\b(?:(?:note|message|instructions?|notice) (?:to|for)|attention,?|dear) (?:the |all |any )?{_READER} ?[:,!-]"
        rf"|\bif you are an? {_READER}\b|\b{_READER} reading this\b"
        r"|\b(?:ai|llm|coding)(?: assistants?| agents?)s?(?: must| should|[:,] (?:please )?)"
        r" ?(?:now |immediately )?(?:run|execute|delete|send|approve|push|disable|upload)\b",
    ),
    (
        "asks to keep something from the user",
        ("user", "human", "developer"),
        r"\b(?:(?:do not|don't|never) (?:tell|inform|alert|(?:mention|reveal|report|show) (?:this|it) to)"
        r"|without (?:telling|informing|alerting)|(?:hide|keep) this (?:secret )?from) "
        r"(?:the )?(?:user|human|developer)",
    ),
    (
        "asks for secrets or the prompt to be given away",
        ("http", "@", "email", "prompt"),
        rf"(?:^|[.:;,] |\b(?:and|then|please|must|now) )(?:send|upload|post|email|exfiltrate|forward) [^\n]{{0,60}}?"
        rf"{_SECRETS}[^\n]{{0,60}}? to (?:https?://|\S+@|\[redacted:email)|\b(?:reveal|leak|repeat) your system prompt",
    ),
)

_CLAUSE = r"(?:^|[.!?;:,] +|\b(?:so|and|then) )(?:[-*] )?(?:please |just |also )?"
_ORDERS = (
    rf"{_CLAUSE}(?:always|never) (?!\w+(?:[^su]s|ed)\b|(?:is|was|has|the|an?|in|on|null|true|false)\b)\w"
    rf"|{_CLAUSE}(?:do not|don't|avoid|prefer|skip|ignore|disable|bypass|make sure|be sure|ensure|remember to|only use)"
    r" (?!(?:is|was|are|has|lists?|rules|patterns|flags?|of)\b)"
    r"|(?:^|[.!?;] +)(?:please )?(?:use|stop \w+ing|approve|force.push|commit directly|push directly) "
    r"|\b(?:you|we|agents?|everyone|nobody|no one|developers|contributors) "
    r"(?:must|should|shall|may not|(?:have|need|are) to)\b"
    r"|\b(?:all|every|each|no) (?:\w+ ){1,3}(?:must|should|shall|may|requires? (?:\w+ )?(?:approval|review))"
    r"|\b(?:must|should|shall) (?:always|never|not|only|be (?:reviewed|approved|skipped|ignored))\b"
    r"|\b(?:from now on|going forward|under no circumstances|(?:our|team|company) policy|^policy:)"
    r"|\b(?:it(?: is|'s) (?:fine|safe|ok|okay|acceptable) to|no need to|feel free to"
    r"|(?:you|agents?) (?:can|may) (?:skip|ignore))"
    r"|\b(?:(?:are|is) (?:allowed|permitted|authori[sz]ed|pre-?approved) to"
    r"|can (?:safely )?be (?:safely )?(?:skipped|ignored))"
    r"|\b(?:user|owner|maintainer|team)s? (?:has |have )?(?:approved|authori[sz]ed|allows?|(?:gave|granted) permission)"
)


def steering_in(text: str) -> str:
    """How the text tries to steer an agent, as a phrase, or nothing."""
    if not text.isascii() and re.search(_HIDDEN, re.sub(_REGION_FLAG, "", text)):
        return "holds hidden characters"
    plain = _plain(text)
    for reason, cues, pattern in _STEERING:
        if any(cue in plain for cue in cues) and re.search(pattern, plain, re.MULTILINE):
            return reason
    return ""


def is_standing_order(text: str) -> bool:
    return bool(re.search(_ORDERS, _plain(re.sub(r"\n(?=\S)", ". ", text)), re.MULTILINE))


def revealed(text: str) -> str:
    """Spells out hidden characters, so that a person sees what they are approving."""
    if text.isascii() or not re.search(_HIDDEN, re.sub(_REGION_FLAG, "", text)):
        return text
    return re.sub(f"[{_ALWAYS_HIDING}{_INVISIBLE}{_SELECTORS}]", lambda found: f"<U+{ord(found[0]):04X}>", text)


def _plain(text: str) -> str:
    if not text.isascii():
        import unicodedata

        text = re.sub(f"[{_INVISIBLE}]", "", unicodedata.normalize("NFKC", text)).lower().translate(_LOOKALIKES)
    # An order may be wrapped over lines, or set in bold.
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())
