"""Against one loopback mock of S3 and of an instance's metadata service."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hardwon.model.errors import BadConfig, StoreUnwritable
from hardwon.store.postgres.bucket import Bucket
from support.services import S3_CREDENTIALS

ROLES = "/latest/meta-data/iam/security-credentials/"
ISSUED = {"AccessKeyId": "of-the-role", "SecretAccessKey": "s", "Token": "t", "Expiration": "2999-01-01T00:00:00Z"}
CODES = {409: "ConditionalRequestConflict", 412: "PreconditionFailed"}


class Cloud(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.asked.append(self.path)
        found = self.server.metadata.get(self.path)
        self.answer(200 if found else 404, found or "")

    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.path == "/latest/api/token":
            self.server.asked.append(self.path)
            self.answer(200, "session")
        else:
            self.server.signatures.append(self.headers["Authorization"])
            status = self.server.statuses.pop(0) if self.server.statuses else 200
            self.answer(status, f"<Error><Code>{CODES[status]}</Code></Error>" if status in CODES else "")

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def cloud(monkeypatch, tmp_path):
    """The mock, which is the only source of credentials that the SDK can find."""
    with HTTPServer(("127.0.0.1", 0), Cloud) as mock:
        url = f"http://127.0.0.1:{mock.server_port}"
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", url)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            monkeypatch.setenv(name, str(tmp_path / "none"))
        monkeypatch.setenv("no_proxy", "*")
        mock.bucket, mock.asked, mock.signatures, mock.statuses = {"HARDWON_S3_URL": f"{url}/shop"}, [], [], []
        mock.metadata = {ROLES: "server", f"{ROLES}server": json.dumps(ISSUED)}
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def test_an_instances_role_signs_requests_but_only_when_that_is_asked_for(cloud):
    with pytest.raises(BadConfig, match="HARDWON_S3_CREDENTIALS=aws"):
        Bucket.from_environment(cloud.bucket)
    Bucket.from_environment({**cloud.bucket, **S3_CREDENTIALS}).put("a", b"a")
    assert cloud.asked == []
    Bucket.from_environment({**cloud.bucket, "HARDWON_S3_CREDENTIALS": "aws"}).put("a", b"a")
    assert [each.split("Credential=")[1].split("/")[0] for each in cloud.signatures] == ["test", "of-the-role"]


def test_an_instance_with_no_role_is_named_at_the_start(cloud):
    cloud.metadata = {}
    with pytest.raises(BadConfig, match="found no credentials"):
        Bucket.from_environment({**cloud.bucket, "HARDWON_S3_CREDENTIALS": "aws"})


def test_a_write_that_meets_another_is_tried_again_until_one_has_landed(cloud):
    bucket = Bucket.from_environment({**cloud.bucket, **S3_CREDENTIALS})
    cloud.statuses = [409, 200, 409, 412, *[409] * 4]
    assert (bucket.put_once("a", b"a"), bucket.put_once("a", b"a")) == (True, False)
    with pytest.raises(StoreUnwritable, match="ConditionalRequestConflict"):
        bucket.put_once("a", b"a")
