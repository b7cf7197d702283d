// Hands each mail from Cloudflare Email Routing to inbound.
//
// Give the Worker two variables:
//   INBOUND_URL            the service's base address, such as https://inbound.example.org
//   INBOUND_INGEST_TOKEN   its ingest token, as a secret
//
// A bounce gets the reader removed from a list. Cloudflare turns a thrown error into a temporary failure,
// after which the sender's server tries again, so every doubt ends in one.

const PATIENCE_MS = 300_000;
const TOO_LARGE = "urn:inbound:problem:too-large";

// A header value is bytes, and the sender chooses these addresses, so one that cannot be sent is left out.
function envelopeHeaders(message) {
  const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));
  return Object.entries({ "X-Envelope-From": message.from, "X-Envelope-To": message.to })
    .filter(([, address]) => typeof address === "string" && /^[^\x00-\x1f\x7f]{0,512}$/.test(address))
    .map(([name, address]) => [name, asBytes(address)]);
}

export default {
  async email(message, env) {
    if (!env.INBOUND_URL || !env.INBOUND_INGEST_TOKEN) {
      throw new Error("Set INBOUND_URL and INBOUND_INGEST_TOKEN.");
    }
    const response = await fetch(`${env.INBOUND_URL.replace(/\/+$/, "")}/api/ingest/email`, {
      method: "POST",
      headers: [
        ["Content-Type", "message/rfc822"],
        ["X-Ingest-Token", env.INBOUND_INGEST_TOKEN],
        ...envelopeHeaders(message),
      ],
      body: await new Response(message.raw).arrayBuffer(),
      redirect: "manual", // the token goes nowhere else
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    // Only inbound's own answers count: a proxy's 200 has stored nothing, and its 413 can be mended.
    const answer = await response.json().catch(() => null);
    if (response.status === 202 && answer?.duplicate === false) return;
    if (response.status === 200 && answer?.duplicate === true) return;
    if (response.status === 413 && answer?.type === TOO_LARGE) {
      message.setReject("The message is too large.");
      return;
    }
    throw new Error(`inbound did not take the message (HTTP ${response.status}).`);
  },
};
