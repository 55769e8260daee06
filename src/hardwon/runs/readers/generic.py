"""Any other program: the line that reads most like its complaint."""

import re
from collections.abc import Sequence
from itertools import islice

from hardwon.model.readings import Signature
from hardwon.runs.causes import cause_of
from hardwon.runs.readers.scanning import first, matches, reason_below
from hardwon.runs.signing import sign

# A runner saying that something under it failed, but not what.
_BANNER = (
    r"(?:error: )?script \S+ exited with code|.{0,40}ERROR task failed|g?make(?:\[\d+\])?: \*\*\* .*Error \d+"
    r"|.{0,20}ELIFECYCLE|error Command failed with exit code|.{0,40}command .*exited \(\d+\)| *ERROR +run failed"
    r"|husky - .* failed|error: (?:Recipe .* failed|failed to push some refs|could not compile|test failed)"
    r"|task: Failed to run task|npm (?:ERR!|error) (?:Lifecycle script|command failed|Test failed)|FAIL(?:\t.*)?$"
    r"|.{0,20}ERR_PNPM_RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL(?! +Command \S+ not found)|_+ ERROR "
    r"|\S+: error: (?:linker command failed|ld returned)"
    r"|\[ERROR\] +(?:-> |\[Help|To see the full|Re-run Maven|For more info|Please refer|After corr|symbol:|location:)"
)
_LABELLED = (
    r"\s{0,2}(?:[\w./-]+:? ){0,2}?"
    r"(?:\[?(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)\]?(?:\[\w+\])?:|\[ERROR\]|(?<= )ERROR) +(\S.*)"
    r"|((?:[\w.:]*[a-z](?:Error|Exception)): .+)"
    r"|python[\d.]* -m \S+: error: (.+)|g?make(?:\[\d+\])?: \*\*\* (.+) Stop\.|  [x×] ([A-Z].+)"
)
# A usage line is the same whichever argument was wrong, and a matcher's name whichever test used it.
_SAME_EVERY_TIME = r"(?i)usage: |expect\(received\)"
_SHORT_OUTPUT_LINES = 25
_DIAGNOSTIC = r"(\S+\.\w{1,5})[:(](\d{1,9})(?:[:,]\d+)?\)?:? (?:(?:fatal )?error\b\W*|[CEFW]: )(.+)"


def says_it_failed(lines: Sequence[str]) -> bool:
    return bool(first(_BANNER, lines))


def find_complaint(lines: Sequence[str], *, failed: bool) -> Signature | None:
    """Where the run is known to have failed, even an unlabelled line will do."""
    lines = [line for line in lines if line.strip() and not re.match(_BANNER, line)]
    if not failed and len(lines) > _SHORT_OUTPUT_LINES:
        return None  # a long output that mentions an error is more often a log than a refusal
    if row := first(_DIAGNOSTIC, lines):
        return sign("generic", "compile", row[3], file=row[1], line=row[2])
    said = [f"{row[row.lastindex or 0]} {reason_below(lines, at)}" for at, row in islice(matches(_LABELLED, lines), 20)]
    labelled = [sign("generic", "other", text) for text in said]
    labelled = [each._replace(vague=True) if re.match(_SAME_EVERY_TIME, each.message) else each for each in labelled]
    if labelled:
        return next((signature for signature in labelled if not signature.vague), labelled[0])
    if not failed and not first(r"(?i)usage: ", lines[:10]):
        return None
    if cause := next((line for line in [*lines[:5], *lines[-10:]] if cause_of(line)), None):
        return sign("generic", "other", cause)
    if not failed or not lines:
        return None
    complaint = (
        r"(?i).*\b(?:cannot|can't|could not|unable|must|missing|required|requires|invalid|denied|not \w+|no such)\b"
    )
    if row := first(complaint, lines[-5:]):
        return sign("generic", "other", row.string)
    return sign("generic", "other", lines[-1])._replace(vague=True)
