"""Really signed mail, with keys made for the run."""

import base64
from dataclasses import dataclass
from functools import cache

import dkim
import nacl.signing
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat


@dataclass(frozen=True)
class Signer:
    """`publish(dns_server)` makes what `sign(raw)` returns verifiable."""

    domain: str
    algorithm: str = "rsa-sha256"
    selector: str = "news"

    @property
    def key_name(self):
        return f"{self.selector}._domainkey.{self.domain}"

    @property
    def key_record(self):
        return _keys(self.algorithm.partition("-")[0])[1]

    def publish(self, dns_server):
        dns_server.txt(self.key_name, self.key_record)
        return self

    def sign(self, raw, canonicalisation="relaxed/relaxed", **options):
        """`options` are those of dkim.sign, such as length=True."""
        signature = dkim.sign(
            raw,
            self.selector.encode(),
            self.domain.encode(),
            _keys(self.algorithm.partition("-")[0])[0],
            canonicalize=tuple(canonicalisation.encode().split(b"/")),
            signature_algorithm=self.algorithm.encode(),
            **options,
        )
        return signature + raw


@cache
def _keys(kind):
    """The private key as dkimpy takes it, and the DNS record of the public one."""
    if kind == "ed25519":
        key = nacl.signing.SigningKey.generate()
        private, public = base64.b64encode(bytes(key)), bytes(key.verify_key)
    else:
        key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        private = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    return private, f"v=DKIM1; k={kind}; p={base64.b64encode(public).decode()}"
