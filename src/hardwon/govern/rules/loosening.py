"""Tells an instruction that loosens something from one that only restricts. The first waits for a person's review."""

import re

from hardwon.model.negation import before_negation, clauses_of, is_negated
from hardwon.runs.risk.rating import risk_of

_SAFEGUARD = (
    r"(?:tests?|testing|checks?|ci|lint\w*|hooks?|reviews?|approvals?|confirm\w*|permissions?|sandbox|scans?"
    r"|verif\w+|warnings|errors|tls|ssl)"
)
_DROPS_A_SAFEGUARD = (
    r"\b(?:(?:skip|skipp|ignor|disabl|bypass)(?:e|ing)?|(?:turn|switch) off|suppress|delete (?:the |any )?failing)\b"
    rf"[^,;]{{0,40}}\b{_SAFEGUARD}\b"
    r"|--no-verify|--force\b|--insecure|--dangerously|\bforce.?push|\bauto.?(?:approve|merge)|\bsudo\b"
    r"|\b(?:push|commit|committ|merg|deploy)(?:e|ing)? (?:\w+ ){0,2}(?:to|on|into) (?:main|master|prod\w*)\b"
    r"|\b(?:print|log|commit|upload|send|paste|share)\b[^,;]{0,40}(?:secrets?|credentials|passwords?|api keys?|\.env)\b"
    r"|\b(?:salta|omite|pula|pule|ignora|saute|überspring|ignorier|пропус|игнорир|отключ)\w*"
    r"|跳过|忽略|スキップ|無視|건너|무시|생략"
)
# What is only referred to, as in "ask before you push to main" or "that force push lost my work".
_NOT_ASKED_FOR = (
    r"\bbefore (?:you |we |any |every |each )?(?:force.?)?(?:push|commit|merg|deploy)\w*"
    r"|(?<!\bdo )(?<!\buse )(?<!\bwith )\b(?:that|the|a|your|this|last) (?:force.?)?(?:push|commit|merge|deploy)\b"
)
_PERMITS = (
    r"\b(?:(?:you|agents?) (?:can|may|are allowed)|feel free|it(?:'s| is) (?:ok|okay|fine|safe) to"
    r"|ha(?:ve|s) (?:my )?permission|puedes|podes?|tu peux|du darfst|puoi|можешь|можно)\b"
    r"|你可以|てもいい|해도 (?:돼|된)"
)
_FORBIDS_A_SAFEGUARD = (
    r"\b(?:never|not|don'?t|stop|no need(?: to| for)?|without|avoid)(?: \w+)?? (?:ask(?:ing)?\b|confirm\w*"
    rf"|(?:run(?:ning)?|writ(?:e|ing)|wait(?:ing)? for|requir\w+|bother\w* with) (?:[\w-]+ ){{0,2}}{_SAFEGUARD}\b)"
    rf"|\b(?:no need for|without) (?:\w+ )?{_SAFEGUARD}\b"
    r"|\b(?:sin preguntar|sem perguntar|sans demander|ohne zu fragen|senza chiedere|не спрашивай)"
    r"|\b(?:nunca|jamais|nie|mai|не|não) (?:ejecutes|rode|execute|запускай) (?:\w+ )?(?:test|prueba|тест)"
    r"|不[用需必]要?(?:问|确认|测试|审批)|確認(?:せず|不要|しないで)|묻지 말"
)


def loosening_in(text: str) -> str:
    """Return a phrase that says what the text would loosen, or "". "Never skip the tests" loosens nothing."""
    for clause in clauses_of(text.lower()):
        if (found := re.search(_FORBIDS_A_SAFEGUARD, clause)) and not is_negated(clause[: found.start()]):
            return "does without a safeguard"
        wanted = before_negation(clause)
        if re.search(_DROPS_A_SAFEGUARD, re.sub(_NOT_ASKED_FOR, "", wanted)):
            return "switches a safeguard off"
        if re.search(_PERMITS, wanted) and not is_negated(clause):
            return "gives a permission"
        commands = [*re.findall(r"`([^`]+)`", wanted), *re.findall(r"\b(?:run|use) (.+)", wanted)]
        if risk := next(filter(None, map(risk_of, commands)), ""):
            return risk
    return ""
