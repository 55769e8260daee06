"""Defines the errors that a user can act on. Each has a stable code, a cause and a remedy."""


class HardwonError(Exception):
    """The base of every error that is shown to a user."""

    code = "error"

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause, self.remedy = cause, remedy

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        """Pickle the cause and the remedy, so that the error can cross from a worker process."""
        return type(self), (self.cause, self.remedy)


class BadInput(HardwonError):
    code = "bad_input"


class BadConfig(HardwonError):
    code = "bad_config"


class NotFound(HardwonError):
    code = "not_found"


class NotAllowed(HardwonError):
    code = "not_allowed"


class NotSignedIn(NotAllowed):
    code = "not_signed_in"


class TooLarge(BadInput):
    code = "too_large"


class RateLimited(HardwonError):
    code = "rate_limited"


class ServerUnavailable(HardwonError):
    code = "server_unavailable"


class StaleRevision(HardwonError):
    """A task has changed since the revision that a write was based on."""

    code = "stale_revision"


class EffectInDoubt(HardwonError):
    """A task's side effect was started, and whether it finished is not known."""

    code = "effect_in_doubt"


class ApprovalPending(HardwonError):
    code = "approval_pending"


class ApprovalDenied(HardwonError):
    code = "approval_denied"


class ModelFailed(HardwonError):
    """A request to the model behind `distill` that gave no usable answer."""

    code = "model_failed"


class ModelNotRun(ModelFailed):
    """A failure in which the model never ran, so that nothing was spent."""


class BadAnswer(ModelFailed):
    """A refusal by the model, or an answer that is not in the form asked."""

    code = "bad_answer"


class ModelMissing(HardwonError):
    """The embedding model is not available."""

    code = "model_missing"


class AuditBroken(HardwonError):
    """An entry of the audit log, or something that it covers, is altered or missing."""

    code = "audit_broken"


class UnknownFormat(BadInput):
    code = "unknown_format"


class DamagedTranscript(UnknownFormat):
    """The file holds something, and no row of it can be read."""


class StoreError(HardwonError):
    code = "store"


class StoreLocked(StoreError):
    code = "store_locked"


class StoreDamaged(StoreError):
    code = "store_damaged"


class StoreUnwritable(StoreError):
    code = "store_unwritable"


class StoreVersion(StoreError):
    """Stored data has a schema that this release cannot use."""

    code = "store_version"


class StoreOutdated(StoreVersion):
    """The store must be migrated before it is used."""

    code = "store_outdated"


class BadKey(StoreError):
    code = "bad_key"


class GitUnanswered(HardwonError):
    """Git was too slow for a hook, or refused the checkout."""

    code = "git_unanswered"


class OutOfTime(BaseException):
    """A hook's work has gone on too long. It is no Exception, so only the code which saves the event catches it."""

    code, cause = "out_of_time", "The hook ran out of time."
