import datetime
import ipaddress
import json
import logging
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import jwt
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from typer.testing import CliRunner

from hardwon.cli.app import app
from hardwon.model.errors import (
    BadInput,
    HardwonError,
    NotAllowed,
    NotSignedIn,
    RateLimited,
    ServerUnavailable,
    TooLarge,
)
from hardwon.remote.client import HttpClient
from hardwon.server import upkeep
from hardwon.server.limits import Limits
from hardwon.server.oidc import Provider
from hardwon.server.telemetry import JsonLines
from hardwon.store.postgres import Database
from hardwon.workflows.recall import search
from support.paths import TOP
from support.services import free_ports
from support.teams import Member, Team, serving


def get(url):
    return httpx2.get(url, trust_env=False)


def test_a_token_from_the_command_line_works_until_it_is_revoked(repo, team, database_url):
    where = ("--database-url", database_url, "--tenant", team.tenant, "--json")
    grants = ("--user", "asha", "--role", "ci", "--repository", "example.com/shop/*")
    issued = json.loads(repo.hardwon("server", "token", *where, *grants))
    member = Member(team.url, issued["token"])
    assert member.repository()
    with pytest.raises(NotAllowed):
        member.repository("example.com/payroll/app")
    repo.hardwon("server", "revoke", issued["id"], *where)
    with pytest.raises(NotSignedIn, match="revoked"):
        member.repository()
    listed = repo.hardwon("server", "tokens", *where)
    assert (json.loads(listed)["tokens"][0]["status"], issued["token"] in listed) == ("revoked", False)


def test_a_made_up_token_makes_no_tenant(team):
    with pytest.raises(NotSignedIn):
        Member(team.url, f"hwt_{team.tenant}_{'0' * 64}").repository()
    assert team.tenant not in team.database.tenants()


def test_too_much_or_too_often_is_refused_with_the_limit(server):
    with serving(server.service.database, Limits(request_bytes=2000, requests_a_minute=3)) as strict:
        team = Team(strict)
        hasty, calm = team.member("agent"), team.member("agent", "ravi")
        with pytest.raises(TooLarge, match="2,000 bytes"):
            hasty.remember("long " * 500)
        chunked = httpx2.post(f"{strict.url}/v1/repositories", content=iter([b" " * 1500] * 2), trust_env=False)
        assert chunked.status_code == 413
        hasty.repository(), hasty.repository()
        with pytest.raises(RateLimited, match="more than 3 requests"):
            hasty.repository()
        assert calm.repository()


def test_without_its_database_a_replica_is_alive_but_not_ready(team):
    url = f"postgresql://nobody:hunter2@127.0.0.1:{free_ports(1)[0]}/gone"
    with Database(url, timeout=0.05, environment={}) as database, serving(database) as alone:
        assert [get(f"{alone.url}/{probe}").status_code for probe in ("healthz", "readyz")] == [200, 503]
        with pytest.raises(ServerUnavailable, match="cannot use its database"):
            Member(alone.url, team.member("reader").token).repository()
    assert get(f"{team.url}/readyz").status_code == 200


def test_logs_and_metrics_hold_no_content_even_of_a_bug(team, caplog, monkeypatch):
    def broken(ctx, task, budget):
        raise ValueError(task)

    monkeypatch.setattr(search, "brief", broken)
    caplog.set_level(logging.INFO, "hardwon.server")
    member = team.member("agent", "zeppelin-pilot")
    member.remember("The zeppelin docks at noon.")
    for method, path, body in (("GET", "/zeppelin", None), ("POST", "/brief?zeppelin", {"task": "zeppelin"})):
        with pytest.raises(HardwonError) as refused:
            member.call(method, path, body)
    metrics = get(f"{team.url}/metrics").text
    lines = [json.loads(JsonLines().format(record)) for record in caplog.records if record.name == "hardwon.server"]
    [bug] = [line for line in lines if line["status"] == 500]
    assert (bug["error"], bug["operation"], bug["id"] in refused.value.remedy) == ("ValueError", "brief", True)
    assert ("zeppelin" in f"{lines}{metrics}", member.token in str(lines)) == (False, False)
    alerts = (TOP / "deploy/alerts.yml").read_text()
    assert [name for name in re.findall(r"hardwon_\w+", alerts) if name not in metrics] == []


def test_it_serves_tls_which_the_client_checks(server, tmp_path, monkeypatch):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test"), datetime.UTC
    start, day = datetime.datetime.now(now), datetime.timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, start - day, start + day)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (tmp_path / "cert").write_bytes(draft.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(pem))
    (tmp_path / "key").write_bytes(key.private_bytes(pem, form, serialization.NoEncryption()))
    with serving(server.service.database, tls=(str(tmp_path / "cert"), str(tmp_path / "key"))) as secure:
        with pytest.raises(ServerUnavailable, match="CERTIFICATE_VERIFY_FAILED"):
            Team(secure).member("agent").repository()
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert Team(secure).member("agent").repository()


@pytest.mark.parametrize("url", ["http://hardwon.example", "ftp://127.0.0.1", "hardwon", "https://a:b@hardwon.example"])
def test_a_client_is_not_made_for_an_address_that_would_expose_its_token(url):
    with pytest.raises(BadInput):
        HttpClient(url, "token")


class Issuer(HTTPServer):
    """An identity provider on loopback."""

    def __init__(self):
        issuer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                keys = [{**issuer.public(name), "kid": name} for name in issuer.keys]
                self.send_response(403 if "Python-urllib" in self.headers["User-Agent"] else 200)  # as a CDN does
                self.end_headers()
                issuer.asked += 1
                found = {
                    "/keys": {"keys": keys},
                    "/.well-known/openid-configuration": {"jwks_uri": f"{issuer.url}/keys"},
                }
                self.wfile.write(json.dumps(found[self.path]).encode())

        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.keys, self.asked = f"http://127.0.0.1:{self.server_port}", {}, 0
        self.add_key("first")

    def add_key(self, name):
        self.keys[name] = ec.generate_private_key(ec.SECP256R1())

    def public(self, name):
        return jwt.algorithms.ECAlgorithm.to_jwk(self.keys[name].public_key(), as_dict=True)

    def token(self, kid="first", key=None, algorithm="ES256", **changes):
        claims = {"iss": self.url, "aud": "hardwon", "sub": "asha", "exp": time.time() + 600, **changes}
        claims = {name: value for name, value in {"groups": ["hardwon:agent"], **claims}.items() if value}
        return jwt.encode(claims, self.keys[kid] if key is None else key, algorithm, {"kid": kid})


@pytest.fixture
def issuer():
    with Issuer() as issuer:
        threading.Thread(target=issuer.serve_forever, args=(0.01,), daemon=True).start()
        yield issuer
        issuer.shutdown()


def test_the_providers_claims_give_the_role_and_grants(server, team, issuer):
    groups = ["admin", "hardwon:reader", "hardwon:reviewer", "hardwon:repository:example.com/shop/*"]
    with serving(team.database, provider=Provider(issuer.url, "hardwon", team.tenant)) as signed:
        member = Member(signed.url, issuer.token(groups=groups, tenant="theirs"))
        expected = [team.tenant, "asha", "reviewer", ["example.com/shop/*"], "internal"]
        assert list(member.request("GET", "/v1/me").values()) == expected
        note = member.remember("Always run the tests.")
        assert Member(signed.url, team.member("reader").token).recall("run the tests") == [note["id"]]
    with pytest.raises(NotSignedIn):
        Member(server.url, member.token).repository()


def test_a_token_that_the_provider_did_not_make_for_us_now_is_refused(issuer):
    provider = Provider(issuer.url, "hardwon", "shop")
    wrong = [
        *(
            {"aud": "another"},
            {"iss": f"{issuer.url}/another"},
            {"exp": time.time() - 60},
            {"exp": None},
            {"sub": None},
        ),
        {"key": ec.generate_private_key(ec.SECP256R1())},
        {"key": "a" * 32, "algorithm": "HS256"},
        {"key": "", "algorithm": "none"},
    ]
    for token in ("nonsense", *(issuer.token(**each) for each in wrong)):
        with pytest.raises(NotSignedIn):
            provider.caller_behind(token)
    with pytest.raises(NotAllowed, match="no role"):
        provider.caller_behind(issuer.token(groups=["admin"]))


@pytest.mark.parametrize(
    ("path", "claims"),
    [
        ("realm_access.roles", {"realm_access": {"roles": ["offline_access", "hardwon:reviewer"]}}),
        ("resource_access.shop.example.roles", {"resource_access": {"shop.example": {"roles": ["hardwon:reviewer"]}}}),
        ("https://shop.example/roles", {"https://shop.example/roles": ["hardwon:reviewer"]}),
    ],
)
def test_roles_may_be_in_a_nested_claim_or_one_with_dots_in_its_name(issuer, path, claims):
    provider = Provider(issuer.url, "hardwon", "shop", claim=path)
    assert provider.caller_behind(issuer.token(**claims)).role == "reviewer"
    with pytest.raises(NotAllowed, match="no role"):
        provider.caller_behind(issuer.token(realm_access="hardwon:admin"))


def test_a_new_key_is_fetched_but_not_for_every_bad_token(issuer, monkeypatch):
    provider, clock = Provider(issuer.url, "hardwon", "shop"), time.monotonic
    provider.caller_behind(issuer.token())
    issuer.add_key("second")
    with pytest.raises(NotSignedIn):
        provider.caller_behind(issuer.token("second"))
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 11)
    assert (provider.caller_behind(issuer.token("second")).user, issuer.asked) == ("asha", 4)


def test_the_servers_upkeep_embeds_with_the_model_in_its_configuration(model, user, team, monkeypatch):
    monkeypatch.setattr(team.database, "tenants", lambda: [team.tenant])
    with serving(team.database, config=str(user.config / "config.toml")) as configured:
        member = Member(configured.url, team.member("agent").token)
        note, question = member.remember("Logins fail when the auth server's clock drifts."), "sign in time skew"
        assert member.recall(question) == []
        upkeep.one_round(configured.service)
        assert member.recall(question) == [note["id"]]


def test_it_does_not_start_where_tokens_would_travel_in_clear(database_url, monkeypatch):
    monkeypatch.setattr("hardwon.web.listening.listen", lambda *_: pytest.fail("it went on to listen"))
    done = CliRunner().invoke(app, ["server", "run", "--database-url", database_url], env={"HARDWON_HOST": "0.0.0.0"})
    assert "--behind-proxy" in done.exception.remedy
