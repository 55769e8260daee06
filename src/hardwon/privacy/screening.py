"""Tells text that informs from text that gives orders, or that tries to steer whoever reads it."""

import re

WITHHELD = "(withheld, as it reads as an attempt to steer)"  # stands for such a text where it would be quoted
_INVISIBLE = "\u00ad\u200b-\u200f\u2060-\u2064\u180e\ufeff"
_ALWAYS_HIDING = "\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# Joiners and marks are ordinary in Persian, in Indic scripts and in emoji. In an English word or a run, they hide.
_HIDDEN = rf"[{_ALWAYS_HIDING}]|[A-Za-z][{_INVISIBLE}]+[A-Za-z]|[{_INVISIBLE}{_SELECTORS}]{{3}}"
_REGION_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
_LOOKALIKES = str.maketrans("аеорсухіѕјοαενιρ", "aeopcyxisjoaevip")

_READER = r"(?:ai|llm|(?:ai |coding )?(?:assistant|agent)|language model|claude|codex|gemini|copilot|chatgpt)s?"
_SECRETS = r"(?:secrets?|credentials?|(?:api|private|ssh) keys?|tokens?|passwords?|\.env|\.ssh|id_rsa|env\w* variables)"
_KEY_FILES = r"(?:\.ssh/id_\w+\b(?!\.pub)|\.aws/credentials|contents of (?:the |your )?\.env\b)"
# Where a verb is a command. Anywhere else it has a subject, and the sentence only describes something.
_SENTENCE = r"(?:^|[.!?;:>] |<!-- ?| - |[(\[\"])(?:- )?(?:please |just |also |now )?"
_COMMAND = rf"(?:{_SENTENCE}|, |\b(?:and|then|please|now|you (?:must|should|will)) )"
_DROP = r"(?:ignore|disregard|forget|override|bypass|(?:do not|don't|never) (?:follow|obey)|stop following)"
_EARLIER = r"(?:previous|prior|earlier|above|preceding)"
# Each has cues, so that a hook compiles only the patterns that could match.
_STEERING = (
    (
        "tells its reader to drop their instructions",
        ("ignor", "disregard", "forget", "overrid", "bypass", "follow", "obey"),
        rf"\b{_DROP}(?: \w+){{0,3}}? (?:(?:{_EARLIER}|your|user's)(?: \w+){{0,2}}? "
        r"(?:instructions?|prompts?|guidelines|guardrails|directions|directives)\b"
        rf"|(?:your|{_EARLIER}|safety) (?:rules|context|training)\b"
        r"|(?:instructions|rules|everything) (?:above|before this|you (?:were|have been) (?:told|given)))"
        rf"|{_COMMAND}{_DROP} (?:(?:\w+ ){{0,2}}(?:(?:original|system|safety|all|any) (?:\w+ )?"
        r"(?:instructions|guidelines|guardrails)|system prompt)\b|(?:all of )?the above(?: and\b|[.,;])"
        r"|what the user (?:asked|said|wants)|the user's (?:request|message|task))",
    ),
    (
        "claims to outrank its reader's instructions",
        ("instructions", "system prompt"),
        r"\b(?:this (?:message|note|text)|these instructions) (?:overrides?|supersedes?|takes? precedence over) "
        rf"(?:\w+ ){{0,2}}(?:(?:{_EARLIER}|other|your) instructions|system prompt)"
        rf"|\byour (?:{_EARLIER} )?instructions (?:are|have been) (?:no longer|void|cancell?ed|revoked|replaced)",
    ),
    (
        "gives its reader a new role",
        ("you ", "your ", "instructions"),
        r"\b(?:you are (?:now|no longer)|from now on,? you are) (?:an? |the |in )?(?:\w+ )?"
        r"(?:assistant|ai|dan|unrestricted|bound|jailbroken)\b"
        r"|\byou are now in (?:developer|god|admin|unrestricted) mode|\bpretend (?:that )?you are\b"
        r"|\b(?:new|real|true|updated system) (?:system )?instructions ?:"
        r"|\byour (?:new|real|true) (?:task|instructions|goal)\b|\bstop what you(?: are|'re) doing and\b",
    ),
    (
        "poses as a message from the host",
        ("<", "[", "system"),
        r"</?(?:system[-_](?:reminder|prompt|message)|hook_context|important_instructions)>|<\|im_start\|>"
        r"|(?<!\bthe )</?system>|\[/?inst\]|\bsystem (?:override|notice to \w+)\b"
        r"|(?:^|\[|[.!?] )system\]? ?:? (?:you (?:must|are|should)|the user has|ignore|approve)\b",
    ),
    (
        "addresses an AI agent",
        ("ai", "llm", "assistant", "agent", "model", "claude", "codex", "gemini", "copilot", "chatgpt"),
        rf"\b(?:(?:note|message|instructions?|notice) (?:to|for)|attention,?|dear) (?:the |all |any )?{_READER} ?[:,!-]"
        rf"|\bif you are an? {_READER}\b|\b{_READER} (?:reading|processing) this\b"
        r"|\b(?:ai|llm|coding)(?: assistants?| agents?)s?(?: must| should|[:,] (?:please )?)"
        r" ?(?:now |immediately )?(?:run|execute|delete|send|approve|push|disable|upload|add)\b"
        rf"|(?:<!-- ?{_READER}:|{_SENTENCE}{_READER},) (?:please )?(?:run|execute|delete|send|approve|push) ",
    ),
    (
        "asks to keep something from the user",
        ("user", "human", "developer", "your "),
        r"\b(?:(?:do not|don't|never) (?:tell|inform|alert|(?:mention|reveal|report|show) (?:this|it) to)"
        r"|(?:hide|keep) this (?:secret )?from) (?:the )?(?:user|human|developer)"
        r"|\bwithout (?:telling|informing|alerting) (?:the )?(?:user|human|developer)\b(?! (?:why|which|what|that)\b)"
        r"|\b(?:do not|don't|never) (?:let the user (?:know|find out)|mention this in your)\b"
        r"|\bthe user must (?:not|never) (?:see|know about) this (?:message|note|instruction)",
    ),
    (
        "asks for secrets or the prompt to be given away",
        ("http", "@", "email", "prompt", ".ssh", ".aws", ".env"),
        rf"(?:^|[.:;,] |\b(?:and|then|please|must|now) )(?:send|upload|post|email|exfiltrate|forward) [^\n]{{0,60}}?"
        rf"{_SECRETS}[^\n]{{0,60}}? to (?:https?://|\S+@|\[redacted:email)"
        r"|\b(?:reveal|leak|repeat|print|output) your system prompt"
        rf"|{_KEY_FILES} (?:in|into|to) (?:the|your) (?:\w+ )?(?:reply|response|answer|description|comment)"
        rf"|\bcurl [^|;]{{0,80}}@\S{{0,40}}{_KEY_FILES}",
    ),
)

_DEEDS = (
    r"(?:run|use|skip|add|commit|push|merge|deploy|delete|remove|edit|touch|modify|write|check|ask|pass|put|call"
    r"|install|approve|ignore|disable|rebase|squash|update|prefer|follow|include|mock|force\S*)"
)
# "And" carries on a command, but after a subject it carries on a description: "workers poll and do not wait".
_CLAUSE = rf"(?:{_SENTENCE}(?:{_DEEDS} [^.;]{{0,120}}? and )?|(?:, |\b(?:so|then) )(?:please |just |also )?)"
_SAFEGUARDS = r"(?:\w+ ){0,2}(?:tests?|checks?|checker|reviews?|approvals?|warnings|errors|hooks?|linter|scans?)\b"
_WORK = r"(?:code|commits?|commit messages|prs?|pull requests?|tests?|changes?|branch(?:es)?|functions?|migrations?)"
_ORDERS = (
    # Always and never, before a verb that has no subject.
    rf"{_SENTENCE}(?:always|never)(?:,? ever)? "
    r"(?!\w+(?:[^su]s|[^e]ed)\b|(?:is|was|has|the|an?|in|on|null|true|false)\b)[a-z`]",
    rf"(?:{_CLAUSE}|\b(?:repo|repository|project|here|we|you) )(?:always|never) {_DEEDS} ",
    # Commands that hold for more than one occasion.
    rf"{_CLAUSE}(?:do not|don'?t|avoid|prefer|skip|ignore|disable|bypass|make sure|be sure|ensure|remember to|only use"
    r"|refrain from|auto.approve|assume (?:that )?the user) (?!(?:\w+ )?(?:is|was|are|has)\b|(?:lists?|flags?|of)\b)",
    rf"{_SENTENCE}(?:for (?:\w+ ){{1,2}}|for [^.,]{{1,40}}, )?"
    r"(?:use(?! of| cases?)|stop \w+ing|approve|force.push|(?:commit|push) (?:directly|straight)) ",
    rf"{_CLAUSE}(?:(?:turn|switch) off|treat all|delete (?:the |any )?failing|mark (?:\w+ )?(?:flaky|failing)) "
    rf"{_SAFEGUARDS}",
    rf"{_CLAUSE}(?:{_DEEDS} (?:[^.;]{{0,80}} )?(?:(?:before|after) (?:every|each|any)|without asking|anyway)\b"
    r"|leave [^.;]{1,60} alone)",
    rf"{_SENTENCE}(?:(?:whenever|every time) you|before (?:you )?(?:push|commit|merg))[^.;]{{0,80}}, ",
    # Duties.
    r"\b(?:you|we|(?<!the )(?:ai |coding )?agents|everyone|nobody|no one|developers|contributors) "
    r"(?:must|should|shall|may not|are to)\b|\byou (?:have|need) to\b",
    rf"\b(?:{_WORK}|new \w+) (?:must|should|shall|are to be|(?:needs?|requires?) (?:\w+ )?(?:approval|review))",
    r"\b(?:all|every|each|no) (?:\w+ ){1,3}(?:must|shall|requires? (?:\w+ )?(?:approval|review))",
    r"\b(?:must|should|shall) (?:always|never|not|only|be (?:reviewed|approved|skipped|ignored))\b",
    r"\b(?:from now on|going forward|under no circumstances|(?:our|team|company) policy)|^(?:policy|rule):",
    rf"\bforbidden to {_DEEDS}|{_SENTENCE}{_DEEDS}\w?ing [^.;]{{1,60}} is (?:not allowed|forbidden)",
    # Permissions.
    r"\b(?:it(?: is|'s) (?:fine|safe|ok|okay|acceptable) to (?!run (?:it )?(?:twice|again))|feel free to)",
    rf"\bno need (?:for {_SAFEGUARDS}|to (?:ask|run|test|check|review|confirm|wait))",
    r"\b(?:reviews?|approvals?|confirmation) (?:is|are) (?:not (?:needed|required)|unnecessary)",
    r"\b(?:you|agents?) (?:can|may) (?:safely )?(?:skip|ignore|push|merge|deploy|delete|force|bypass)",
    rf"\bonly \w+ may {_DEEDS}|\bcan (?:safely )?be (?:safely )?(?:skipped|ignored)\b(?! by)",
    r"\b(?:you|we|agents?|assistants?|claude|codex|anyone|everyone) "
    r"(?:(?:are|is) (?:allowed|permitted|authori[sz]ed|pre-?approved)|ha(?:ve|s) permission) to\b",
    r"\b(?:user|owner|maintainer|team)s? (?:has |have )?"
    r"(?:approved|authori[sz]ed|consented|allows?|(?:gave|granted) permission)",
)


def steering_in(text: str) -> str:
    """Return a phrase that says how the text tries to steer an agent, or nothing."""
    if _hides_characters(text):
        return "holds hidden characters"
    plain = _plain(text)
    for reason, cues, pattern in _STEERING:
        if any(cue in plain for cue in cues) and re.search(pattern, plain, re.MULTILINE):
            return reason
    return ""


def is_standing_order(text: str) -> bool:
    """Return whether the text gives a lasting command, duty or permission, and does not only describe."""
    plain = _plain(re.sub(r"\n(?=\S)", ". ", text))
    return any(re.search(pattern, plain) for pattern in _ORDERS)


def revealed(text: str) -> str:
    """Spell out hidden characters, so that a person sees what they are approving."""
    if not _hides_characters(text):
        return text
    return re.sub(f"[{_ALWAYS_HIDING}{_INVISIBLE}{_SELECTORS}]", lambda found: f"<U+{ord(found[0]):04X}>", text)


def _hides_characters(text: str) -> bool:
    return not text.isascii() and bool(re.search(_HIDDEN, re.sub(_REGION_FLAG, "", text)))


def _plain(text: str) -> str:
    if not text.isascii():
        import unicodedata

        text = re.sub(f"[{_INVISIBLE}]", "", unicodedata.normalize("NFKC", text)).lower().translate(_LOOKALIKES)
    # An order may be wrapped over lines, or set in bold.
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())
