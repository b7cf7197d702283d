"""Signing in to Microsoft, which takes no passwords: the device flow (RFC 8628), then refresh tokens."""

import re
import time
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from inbound.errors import SetupError
from inbound.intake.imap import account as accounts
from inbound.intake.imap.account import Account, OAuth
from inbound.intake.imap.session import SignInRefused
from inbound.text.clean import printable

AUTHORITY = "https://login.microsoftonline.com/{tenant}/oauth2/v2.0"
SCOPE = "https://outlook.office.com/IMAP.AccessAsUser.All offline_access"
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
ANSWER_SECONDS = 30
SLOW_DOWN_SECONDS = 5

Answer = TypeVar("Answer", bound=BaseModel)


class DeviceCode(BaseModel):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: float = 900
    interval: float = 5


class Tokens(BaseModel):
    access_token: str
    refresh_token: str = ""


class _Error(BaseModel):
    error: str
    error_description: str = ""


class Denied(SignInRefused):
    def __init__(self, answer: _Error) -> None:
        reason = printable(answer.error_description.partition("\r\n")[0][:150])
        super().__init__(f"Microsoft refused the sign-in ({printable(answer.error)}). {reason}".rstrip())
        self.code = answer.error


class Unavailable(SetupError):
    """No verdict, so it is worth asking again."""


def authority_for(tenant: str, given: str | None) -> str:
    if given and not re.match(r"https://|http://(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?(?:/|$)", given):
        raise SetupError("The sign-in service needs an https address.")
    return given or AUTHORITY.format(tenant=quote(tenant, safe=""))


def request_device_code(oauth: OAuth) -> DeviceCode:
    return _post(oauth, "devicecode", DeviceCode, scope=SCOPE)


def wait_for_approval(oauth: OAuth, code: DeviceCode) -> Tokens:
    """Until the reader has entered the code in a browser."""
    interval, deadline = code.interval, time.monotonic() + code.expires_in
    while time.monotonic() < deadline:
        time.sleep(interval)
        try:
            tokens = _post(oauth, "token", Tokens, grant_type=DEVICE_GRANT, device_code=code.device_code)
        except Unavailable:
            continue
        except Denied as denied:
            if denied.code not in ("authorization_pending", "slow_down"):
                raise
            interval += SLOW_DOWN_SECONDS * (denied.code == "slow_down")
            continue
        if not tokens.refresh_token:
            raise SetupError("Microsoft gave no refresh token. Grant the app offline_access.")
        return tokens
    raise SetupError("The code was not entered in time. Run `inbound connect` again.")


def fresh_access_token(account: Account, data_dir: Path) -> str | None:
    """None for an account with a password. The next refresh token is saved before this one is used."""
    path = accounts.file_of(account, data_dir)
    if not account.oauth or not (oauth := accounts.load(path).oauth):
        return None
    try:
        tokens = _post(
            oauth, "token", Tokens, grant_type="refresh_token", refresh_token=oauth.refresh_token, scope=SCOPE
        )
    except Denied as denied:
        raise SignInRefused(f"{denied} Run `inbound connect` again.") from None
    # Unless the reader has meanwhile connected it anew, or removed it.
    if tokens.refresh_token and path.exists() and accounts.load(path) == account:
        accounts.save(replace(account, oauth=replace(oauth, refresh_token=tokens.refresh_token)), data_dir)
    return tokens.access_token


def _post(oauth: OAuth, endpoint: str, answer: type[Answer], **form: str) -> Answer:
    url, form = f"{oauth.authority.rstrip('/')}/{endpoint}", {"client_id": oauth.client_id, **form}
    try:
        response = httpx.post(url, data=form, timeout=ANSWER_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(f"Microsoft's sign-in service did not answer ({type(error).__name__}).") from None
    try:
        if response.is_success:
            return answer.model_validate_json(response.content)
        if response.status_code in (400, 401):
            raise Denied(_Error.model_validate_json(response.content))
    except ValidationError:
        pass  # a proxy's page, perhaps
    raise Unavailable(f"Microsoft's sign-in service gave no usable answer (HTTP {response.status_code}).")
