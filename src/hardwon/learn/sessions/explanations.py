"""Picks out the sentences in which an agent gives a cause, a warning or an answer. They are quoted, never reworded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from hardwon.learn.sessions.prose import Passage, is_chatter, passages_in, sentences_in
from hardwon.model.wording import shorten
from hardwon.model.workspace.mentions import paths_named_in, symbols_named_in
from hardwon.privacy.screening import is_standing_order

Role = Literal["cause", "warning", "explanation"]

_LONGEST, _FEWEST_CHARACTERS, _MOST_READ, _MOST_SENTENCES = 500, 40, 20_000, 12
_IN_OTHER_LANGUAGES = r"ursache|causa(?: ra[ií]z)?|cause racine|причина|根本原因|根因|原因|원인"
_FAULT = r"(?:(?:root|real|actual|underlying|likely|true|core|main) )?(?:cause|problem|issue|bug|culprit)"
_CAUSE_HEADING = (
    rf"(?i)^\W*(?:\d+\W+)?(?:the )?(?:root.causes?\b|(?:{_FAULT}|diagnosis|{_IN_OTHER_LANGUAGES})\W*$"
    r"|what (?:was|went) wrong|why (?:it|this) (?:\w+ed|broke|fails|happens))"
)
_CAUSE = (
    r"(?i)\broot.cause(?: \w+)?(?: is| was|:| —| -)"
    rf"|(?:^|[,;:—] |\b(?:so|but) )the {_FAULT}(?: here)?(?: is| was|:)(?! (?:now|fixed|resolved|closed|open|already))"
    rf"|^\W*(?:cause|bug|{_IN_OTHER_LANGUAGES}) ?[:：]|\b(?:was|is|were|are) caused by|\bwhich (?:caused|broke)\b"
    r"|\b(?:was|were) due to\b|, causing\b|\bturned out\b|\b(?:fail|crash|break|happen|hang|occurr?)\w* because\b"
)
# These give the reason for anything at all, so they count only where something was mended, and of how it had been.
_REASON = r"(?i)\b(?:because|due to|caus(?:ed|es|ing)|so|meant|leaving|instead of|never|but|which is why)\b|→"
_HOW_IT_WAS = (
    r"(?i)\b(?:was|were|wasn't|weren't|had|didn't|did not|couldn't|previously|used to)\b"
    r"|\bso (?:(?!(?:is|are|be|been|gets?|now)\b)[\w-]+ ){1,4}\w+ed\b"
)
_BLAMES_CODE = (
    r"(?:^X|\(\)) (?:\w+ed|was|had|did|built|took|kept|made|ran|left)\b|\b(?:because|(?:came|stemmed) from)\b"
)
_WARNING = (
    r"(?i)(?:^|[:;—] |, so )(?:please )?(?:do not|don't|never) "
    r"(?!(?:worry|hesitate|forget|have|need|know|think|see|mind|\w+ed|\w+[^s]s)\b)[a-z]"
    r"|\bmust (?:not|never|stay|remain|(?:come|run|be \w+) (?:before|after)|be kept)\b"
    r"|^\W*(?:gotcha|pitfall|beware|be careful|watch out)\b"
)
_TROUBLE = (
    r"(?i)\b(?:fix|bug|broke|fail|wrong|error|crash|flak|regress|why|hang|leak|issue|problem|incorrect|missing|slow"
    r"|stuck|not work|doesn'?t|isn'?t|can'?t|won'?t|corrig|arregl|beheb|fehler|исправ)|修复|修正|수정"
)
_CARRIES_ON = r"(?i)(?:this|that|it|these|those|they|so|which|but|the result)\b"
_OF_THE_CONVERSATION = r"\bI\b(?!/)|(?i:\b(?:my|me|you|your|let's)\b)"
_TELLS_OF_WORK = r"(?i)\b(?:complete|completed|done|implemented|committed|created|updated|applied|verified|passed)\b"


class Quotation(NamedTuple):
    """Some sentences from one passage of an agent's, and what they do."""

    role: Role
    text: str


def speaks_of_trouble(request: str) -> bool:
    """Return whether a request is about something that is wrong."""
    return bool(re.search(_TROUBLE, request[:200]))


def causes_and_warnings(message: str, *, after_trouble: bool) -> list[Quotation]:
    """Return a quotation from each passage that has one, with outright causes first and then as they come."""
    passages = passages_in(message[:_MOST_READ])
    found = [each for at in range(len(passages)) if (each := _quotation(passages, at, after_trouble))]
    return list(dict.fromkeys(quotation for _, quotation in sorted(found, key=lambda each: not each[0])))


def answer_in(message: str, *, after_trouble: bool) -> Quotation | None:
    """Return the opening of an answer or a report, from where it turns to the code. A report of work done has none.

    Only the answer about some trouble may name no code, as the trouble can lie elsewhere.
    """
    told = (sentence for passage in passages_in(message[:_MOST_READ]) for sentence in _sentences(passage))
    sentences = list(islice((each for each in told if not re.search(_OF_THE_CONVERSATION, each)), _MOST_SENTENCES))
    first = next((at for at, sentence in enumerate(sentences) if after_trouble or _names_code(sentence)), None)
    if first is None or any(re.search(_TELLS_OF_WORK, sentence) for sentence in sentences[:3]):
        return None
    text = _joined(sentences[max(first - 1, 0) :])
    return Quotation("explanation", text) if len(text) >= _FEWEST_CHARACTERS else None


def _quotation(passages: Sequence[Passage], at: int, after_trouble: bool) -> tuple[bool, Quotation] | None:
    """Return whether a passage names a cause outright, and what to quote from it."""
    sentences, is_headed = list(_sentences(passages[at])), _opens_a_cause(passages, at)
    for position, sentence in enumerate(sentences):
        prose = re.sub(r'`[^`]*`|"[^"]*"', "X", sentence)  # what it quotes is not its reasoning
        is_outright = is_headed or bool(re.search(_CAUSE, prose))
        is_cause = is_outright or (after_trouble and _tells_what_was_wrong(sentence, prose))
        is_warning = bool(re.search(_WARNING, prose))
        if not (is_cause or is_warning) or (re.search(_OF_THE_CONVERSATION, prose) and not _names_a_symbol(sentence)):
            continue
        leans_back = re.match(_CARRIES_ON, sentence) or not (is_outright or _names_code(sentence))
        text = _joined(sentences[max(position - bool(leans_back), 0) :])
        if text.endswith(":") or len(text) < _FEWEST_CHARACTERS:  # a label or a lead-in, for what comes next
            text = _joined([text, *(each for passage in passages[at + 1 : at + 3] for each in _sentences(passage))])
        if len(text) >= _FEWEST_CHARACTERS and (is_outright or is_warning or _names_code(text)):
            return is_outright, Quotation("cause" if is_cause else "warning", text)
    return None


def _tells_what_was_wrong(sentence: str, prose: str) -> bool:
    if re.search(_BLAMES_CODE, prose) and _names_a_symbol(sentence):
        return True
    return bool(re.search(_REASON, prose) and re.search(_HOW_IT_WAS, prose))


def _names_a_symbol(sentence: str) -> bool:
    """Return whether a sentence names a symbol. A command in backticks is about the agent's own doings."""
    return bool(symbols_named_in(sentence))


def _opens_a_cause(passages: Sequence[Passage], at: int) -> bool:
    headings = passages[at].headings
    is_first = not at or passages[at - 1].headings != headings
    return is_first and bool(headings and re.search(_CAUSE_HEADING, headings[-1]))


def _sentences(passage: Passage) -> Iterator[str]:
    without_links = re.sub(r"\[([^\]\n]{1,200})\]\([^)\s]{1,500}\)", r"\1", passage.text)
    return (sentence for sentence in sentences_in(without_links) if not is_chatter(sentence))


def _names_code(text: str) -> bool:
    return bool(symbols_named_in(text) or paths_named_in(text))


def _joined(told: Iterable[str]) -> str:
    """Return as many whole sentences as fit. A later warning displaces what lies between it and the first.

    Any order but a warning is left out, as it would be recalled as if someone had given it.
    """
    unique = dict.fromkeys(islice(told, _MOST_SENTENCES))
    sentences = [each for each in unique if re.search(_WARNING, each) or not is_standing_order(each)]
    kept = {*sentences[:1], *islice((each for each in sentences if re.search(_WARNING, each)), 1)}
    for sentence in (each for each in sentences if each not in kept):
        if len(" ".join([*kept, sentence])) > _LONGEST:
            break
        kept.add(sentence)
    return " ".join(shorten(sentence, _LONGEST) for sentence in sentences if sentence in kept)
