"""A real DNS server on loopback, which a test can fill, stall and fail."""

import socket
import threading

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset

TTL = 300


class DnsServer:
    """Use as a context manager. A name without records is answered with NXDOMAIN."""

    def __init__(self):
        self.queries = []
        self._records = {}
        self._faults = {}
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.address = self._socket.getsockname()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    @property
    def setting(self):
        """The value for INBOUND_DNS_SERVERS."""
        return "{}:{}".format(*self.address)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._socket.sendto(b"", self.address)
        self._thread.join()
        self._socket.close()

    def add(self, name, record_type, value):
        if record_type == "TXT":
            value = " ".join(f'"{value[start : start + 255]}"' for start in range(0, len(value), 255))
        self._records.setdefault(name.lower(), {}).setdefault(record_type, []).append(value)

    def txt(self, name, text):
        self.add(name, "TXT", text)

    def stall(self, zone=""):
        """Answer nothing for `zone` and the names under it; by default for any name."""
        self._faults[zone] = "stall"

    def fail(self, zone=""):
        """As `stall`, but answer SERVFAIL."""
        self._faults[zone] = "fail"

    def recover(self):
        self._faults = {}

    def _serve(self):
        while True:
            packet, client = self._socket.recvfrom(4096)
            if not packet:
                return
            if response := self._answer(dns.message.from_wire(packet)):
                self._socket.sendto(response.to_wire(max_size=65000), client)

    def _answer(self, query):
        question = query.question[0]
        name = question.name.to_text(omit_final_dot=True).lower()
        record_type = dns.rdatatype.to_text(question.rdtype)
        self.queries.append((name, record_type))
        faults = [
            fault for zone, fault in dict(self._faults).items() if not zone or f".{name}".endswith(f".{zone}")
        ]
        if "stall" in faults:
            return None
        response = dns.message.make_response(query, recursion_available=True)
        if faults:
            response.set_rcode(dns.rcode.SERVFAIL)
        elif name not in self._records:
            response.set_rcode(dns.rcode.NXDOMAIN)
        elif values := self._records[name].get(record_type):
            response.answer.append(dns.rrset.from_text_list(question.name, TTL, "IN", record_type, values))
        if not response.answer:
            soa = f"ns.test. admin.test. 1 {TTL} {TTL} {TTL} {TTL}"
            response.authority.append(dns.rrset.from_text(".", TTL, "IN", "SOA", soa))
        return response
