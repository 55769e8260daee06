"""Lists the kinds of memory, and how each is treated. A new kind is one row of `KINDS`."""

from typing import TYPE_CHECKING, Literal

from hardwon.model.record import Record


class KindRules(Record):
    """How memories of one kind are kept, shared and pushed."""

    heading: str = "Notes"  # in the answer of `why`
    lifetime_days: float = float("inf")  # unless `[expiry]` says otherwise
    decays: bool = True  # its confidence sinks while nothing confirms it
    personal: bool = False  # it is its owner's alone
    retells_a_session: bool = False  # so it is never shared, and two with one text are told apart by their titles
    can_conflict: bool = True  # its text makes claims that another memory may contradict
    from_episodes: bool = False  # Hardwon learns it from failures, and can show the runs
    versioned_by_key: bool = False  # saving under an existing key makes a new version, and no conflict
    pushed_at_file: bool = False  # when the agent opens a file that it is anchored in; `why` puts it first too
    urgency: int = 10  # orders the memories at a file or at a name in a prompt, 1 first; 0 leaves it out of both
    advises: bool = True  # a risky command in it waits for review; false for warnings and accounts, which only name one
    briefed_once_approved: bool = False  # it joins the brief that opens every session
    fits_agents_md: bool = False  # `propose` may offer it for AGENTS.md
    stated_over_mcp: bool = True  # the `remember` tool offers it
    fields: tuple[str, ...] = ()  # of a note, that no other kind has


_LEARNED = KindRules("Failures and fixes", can_conflict=False, from_episodes=True)
_REASON = KindRules("Decisions and constraints", pushed_at_file=True, advises=False, fits_agents_md=True)
_ACCOUNT = KindRules("Work done here", retells_a_session=True, can_conflict=False, urgency=0, advises=False)
_OF_A_DECISION = ("intent", "alternatives", "tradeoffs", "outcome", "based_on")
_OF_A_CHECK = ("never_run", "never_edit", "never_add", "require")

KINDS: dict[str, KindRules] = {
    "fix": _LEARNED._replace(lifetime_days=365, urgency=0, fields=("commands",)),
    "failure": _LEARNED._replace(lifetime_days=90, urgency=9, advises=False, stated_over_mcp=False),
    "fact": KindRules(lifetime_days=365, urgency=7, briefed_once_approved=True, fits_agents_md=True),
    "procedure": KindRules(urgency=6, versioned_by_key=True, fits_agents_md=True, fields=("steps",)),
    "decision": _REASON._replace(urgency=5, decays=False, fields=_OF_A_DECISION),
    "constraint": _REASON._replace(urgency=1, briefed_once_approved=True),
    "correction": _REASON._replace(
        lifetime_days=180, personal=True, urgency=2, fits_agents_md=False, stated_over_mcp=False
    ),
    "preference": _REASON._replace(
        heading="Notes", decays=False, personal=True, urgency=8, briefed_once_approved=True, fits_agents_md=False
    ),
    "policy": _REASON._replace(
        urgency=4, decays=False, versioned_by_key=True, briefed_once_approved=True, fields=_OF_A_CHECK
    ),
    "risk": _REASON._replace(lifetime_days=180, urgency=3),
    "finding": _ACCOUNT._replace(
        heading="Findings", lifetime_days=365, pushed_at_file=True, urgency=6, stated_over_mcp=False
    ),
    "summary": _ACCOUNT._replace(lifetime_days=180, stated_over_mcp=False),
    "handoff": _ACCOUNT._replace(lifetime_days=14, stated_over_mcp=False),
}


def rules_of(kind: str) -> KindRules:
    """Return a kind's row. A kind that only a later release knows gets the defaults."""
    return KINDS.get(kind) or KindRules()


if TYPE_CHECKING:
    Kind = str
    StatedKind = str
else:  # requests, tool calls and imports are validated against these
    Kind = Literal[*KINDS]
    StatedKind = Literal[*(kind for kind, rules in KINDS.items() if rules.stated_over_mcp)]
