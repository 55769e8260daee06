"""Reads and writes objects in a bucket of any S3-compatible store."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import Any
from urllib.parse import quote

from hardwon.model.errors import BadConfig, StoreUnwritable

_URL = r"(https?://[^/@]+)/([\w.-]+)/?"
_CREDENTIALS = ("HARDWON_S3_ACCESS_KEY", "HARDWON_S3_SECRET_KEY")
_SOURCE = "HARDWON_S3_CREDENTIALS"
_PAUSES_AFTER_CONFLICT = (0.1, 0.4, 1.5)


def object_path(kind: str, tenant: str, name: str = "") -> str:
    """Return an object's path. The kind comes first, so that one rule of the bucket's can cover all of that kind."""
    return f"{kind}/{quote(tenant, safe='').replace('.', '%2E')}/{name}"


class Bucket:
    """A client for one bucket. A request that fails raises StoreUnwritable.

    With no keys, it uses the credentials that the AWS SDK finds, such as an instance's role.
    """

    def __init__(self, url: str, access_key: str, secret_key: str, region: str) -> None:
        from botocore.config import Config

        if not (parts := re.fullmatch(_URL, url)):
            raise BadConfig("A bucket's URL is malformed.", "Write it as https://endpoint/bucket.")
        endpoint, self.name = parts.groups()
        config = Config(
            s3={"addressing_style": "path"},
            defaults_mode="legacy",  # "auto" would ask a cloud's metadata service
            connect_timeout=3,
            read_timeout=10,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=32,
            request_checksum_calculation="when_required",  # not every store knows the newer checksums
            response_checksum_validation="when_required",
        )
        credentials = {"aws_access_key_id": access_key, "aws_secret_access_key": secret_key} if access_key else {}
        session = _session() if access_key else _session_with_credentials()
        try:
            self.client = session.create_client("s3", region, endpoint_url=endpoint, config=config, **credentials)
        except ValueError as error:
            raise BadConfig("The bucket's endpoint or region is malformed.", "Correct it.") from error

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Bucket | None":
        """Return the bucket that HARDWON_S3_URL names, or None."""
        if not (url := environment.get("HARDWON_S3_URL")):
            return None
        access_key, secret_key = (environment.get(name, "") for name in _CREDENTIALS)
        # Only on request: the search ends at a cloud's metadata service, and what it finds goes to the bucket's host.
        if environment.get(_SOURCE) == "aws":
            access_key = secret_key = ""
        elif not (access_key and secret_key):
            remedy = f"Set {' and '.join(_CREDENTIALS)}, or {_SOURCE}=aws for an instance's role."
            raise BadConfig("The bucket has no credentials.", remedy)
        return cls(url, access_key, secret_key, environment.get("HARDWON_S3_REGION") or "us-east-1")

    @classmethod
    def for_audit(cls, environment: Mapping[str, str]) -> "Bucket | None":
        """Return the bucket for audit snapshots, or None.

        They may have their own, since a bucket under Object Lock could never give up an erased artifact.
        """
        url = environment.get("HARDWON_S3_AUDIT_URL") or environment.get("HARDWON_S3_URL", "")
        return cls.from_environment({**environment, "HARDWON_S3_URL": url})

    def put(self, path: str, content: bytes) -> None:
        with self._asking():
            self.client.put_object(Bucket=self.name, Key=path, Body=content)

    def put_once(self, path: str, content: bytes) -> bool:
        """Write an object and return True, or return False if one is there already, which is left as it is."""
        # A bucket with Object Lock wants a checksum.
        put = partial(
            self.client.put_object,
            Bucket=self.name,
            Key=path,
            Body=content,
            IfNoneMatch="*",
            ChecksumAlgorithm="SHA256",
        )
        with self._asking(unless="PreconditionFailed"):
            for pause in _PAUSES_AFTER_CONFLICT:
                try:
                    put()
                    return True
                except self.client.exceptions.ClientError as error:
                    # Another write is under way, and only asking again tells whether it landed.
                    if error.response["ResponseMetadata"]["HTTPStatusCode"] != 409:
                        raise
                time.sleep(pause)
            put()
            return True
        return False

    def get(self, path: str) -> bytes | None:
        with self._asking(unless="NoSuchKey"):
            return bytes(self.client.get_object(Bucket=self.name, Key=path)["Body"].read())
        return None

    def paths(self, prefix: str) -> list[str]:
        """Return the paths that begin with the prefix, in order."""
        with self._asking():
            return sorted(entry["Key"] for entry in self._listed("list_objects_v2", prefix, "Contents"))

    def delete(self, path: str) -> None:
        """Delete an object with every version of it: in a versioned bucket, a plain deletion only hides it."""
        with self._asking():
            answer = self.client.delete_object(Bucket=self.name, Key=path)
            if answer.get("DeleteMarker") or answer.get("VersionId"):
                for version in self._listed("list_object_versions", path, "Versions", "DeleteMarkers"):
                    self.client.delete_object(Bucket=self.name, Key=version["Key"], VersionId=version["VersionId"])

    def _listed(self, operation: str, prefix: str, *fields: str) -> list[Any]:
        pages = self.client.get_paginator(operation).paginate(Bucket=self.name, Prefix=prefix)
        return [entry for page in pages for field in fields for entry in page.get(field, ())]

    @contextmanager
    def _asking(self, unless: str = "") -> Iterator[None]:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (BotoCoreError, ClientError) as error:
            reason = error.response["Error"].get("Code") if isinstance(error, ClientError) else type(error).__name__
            if not unless or reason != unless:
                remedy = "Check its URL and its credentials, then try again."
                raise StoreUnwritable(f"The bucket {self.name} cannot be used ({reason}).", remedy) from error


@cache
def _session() -> Any:
    """Return the one botocore session. Each new one would read the description of S3 again."""
    from botocore.session import Session

    return Session()


def _session_with_credentials() -> Any:
    """Return a session that has found credentials in the SDK's usual places, and renews them as they expire."""
    from botocore.exceptions import BotoCoreError
    from botocore.session import Session

    session, remedy = Session(), f"Give this machine a role, or unset {_SOURCE} and set {' and '.join(_CREDENTIALS)}."
    try:
        credentials = session.get_credentials()
    except BotoCoreError as error:
        raise BadConfig(f"The AWS SDK could not get credentials ({type(error).__name__}).", remedy) from error
    if credentials is None:
        raise BadConfig("The AWS SDK found no credentials for the bucket.", remedy)
    return session
