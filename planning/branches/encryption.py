"""Tills' keys and mailboxes' passwords at rest, encrypted under the secret key, which no backup holds."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

# Whatever is stored can be read only with this very salt.
SALT = "planning.tills"


class UnreadableError(Exception):
    """It was encrypted under another secret key."""


def encrypt(values: Mapping[str, object]) -> str:
    return _cipher().encrypt(json.dumps(values).encode()).decode()


def decrypt(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(_cipher().decrypt(text)))
    except InvalidToken:
        raise UnreadableError from None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(SALT, "keys", algorithm="sha256").digest()))
