#!/usr/bin/env -S php -q -d display_errors=0 -d display_startup_errors=0 -d error_log=/dev/null
<?php
// Hands one mail from a pipe (cPanel, Exim, Postfix) to inbound. Needs PHP 7.4 or later.
//
// Settings come from the environment, or else from NAME=value lines in ingest-relay.env beside this file:
//   INBOUND_URL            the service's base address, such as https://inbound.example.org
//   INBOUND_INGEST_TOKEN   its ingest token
//   INBOUND_RELAY_LOG      optional: a file that gets one line for each mail that was not stored
//
// A bounce gets the reader removed from a list, and Exim bounces on any output at all. So this prints
// nothing (the first line silences even PHP's start-up), and every doubt ends in "try again later".

const STORED = 0;
const BOUNCE = 65;    // EX_DATAERR
const TRY_LATER = 75; // EX_TEMPFAIL
const PATIENCE_SECONDS = 120;       // for any one step
const WHOLE_EXCHANGE_SECONDS = 900; // Postfix bounces a mail whose pipe runs for 1000
const IN_MEMORY_BYTES = 4194304;
const LONGEST_ANSWER = 65536;
const FINAL_PROBLEMS = [413 => 'urn:inbound:problem:too-large', 400 => 'urn:inbound:problem:empty'];
const ENVELOPE = [
    'X-Envelope-From' => 'SENDER',
    'X-Envelope-To' => 'RECIPIENT',
    'X-Client-IP' => 'CLIENT_ADDRESS',
    'X-Client-Helo' => 'CLIENT_HELO',
];
const LOOPBACK = '/\A(IPv6:)?((::ffff:)?127\.|::1\z)/i';

error_reporting(0);
$status = TRY_LATER;
// This also runs after a fatal error, whose own status of 255 would bounce the mail.
register_shutdown_function(function () use (&$status) {
    exit($status);
});

function setting(string $name): string
{
    if ((string) getenv($name) !== '') {
        return trim(getenv($name));
    }
    $file = (string) file_get_contents(__DIR__ . '/ingest-relay.env');
    return preg_match("/^\h*(?:export\h+)?$name\h*=(.*)/m", $file, $line) ? trim($line[1], " \t\r\"'") : '';
}

function note(string $reason): void
{
    if (($log = setting('INBOUND_RELAY_LOG')) !== '') {
        file_put_contents($log, gmdate('c') . " $reason\n", FILE_APPEND);
    }
}

function request_head(array $url, string $token, int $length): string
{
    $headers = [
        'Host' => $url['host'] . (isset($url['port']) ? ":{$url['port']}" : ''),
        'User-Agent' => 'inbound-relay',
        'Connection' => 'close',
        'Content-Type' => 'message/rfc822',
        'Content-Length' => $length,
        'X-Ingest-Token' => $token,
    ];
    foreach (ENVELOPE as $header => $variable) {
        $value = getenv($variable);
        // The sender chooses these, so one that could break the request is left out.
        if ($value !== false && preg_match('/\A[^\x00-\x1f\x7f]{0,512}\z/', $value)) {
            $headers[$header] = trim($value);
        }
    }
    // A hop over loopback is the mail host's own filter or forwarder, and tells SPF nothing of the sender.
    if (preg_match(LOOPBACK, $headers['X-Client-IP'] ?? '')) {
        unset($headers['X-Client-IP']);
    }
    $head = 'POST ' . rtrim($url['path'] ?? '', '/') . "/api/ingest/email HTTP/1.1\r\n";
    foreach ($headers as $header => $value) {
        $head .= "$header: $value\r\n";
    }
    return "$head\r\n";
}

// A bare socket needs neither the curl extension nor allow_url_fopen, and follows no redirect.
function exchange(array $url, string $head, $mail): string
{
    $deadline = time() + WHOLE_EXCHANGE_SECONDS - PATIENCE_SECONDS;
    [$transport, $port] = $url['scheme'] === 'https' ? ['tls', 443] : ['tcp', 80];
    $address = "$transport://{$url['host']}:" . ($url['port'] ?? $port);
    $socket = stream_socket_client($address, $code, $error, 30);
    if (!$socket) {
        throw new RuntimeException("no connection to $address: " . ($error ?: 'check its certificate'));
    }
    stream_set_timeout($socket, PATIENCE_SECONDS);
    // A refusal may arrive before the whole mail is sent, so a failed write still leads to reading.
    $written = fwrite($socket, $head);
    for ($sent = 0; $written && time() < $deadline; $sent += $written) {
        fseek($mail, $sent);
        $written = fwrite($socket, fread($mail, 65536));
    }
    $deadline = min($deadline, time() + PATIENCE_SECONDS);
    $answer = '';
    while (!feof($socket) && strlen($answer) < LONGEST_ANSWER && time() < $deadline) {
        $answer .= fread($socket, 8192);
    }
    return $answer;
}

function exit_status_for(string $answer): int
{
    [$head, $body] = explode("\r\n\r\n", $answer, 2) + ['', ''];
    $code = preg_match('~\AHTTP/1\.[01] (\d{3})~', $head, $found) ? (int) $found[1] : 0;
    $type = preg_match('~^content-type:\h*([^;\s]+)~im', $head, $found) ? strtolower($found[1]) : '';
    if (preg_match('~^transfer-encoding:\h*chunked~im', $head)) {
        $chunks = fopen('php://memory', 'w+');
        stream_filter_append($chunks, 'dechunk', STREAM_FILTER_WRITE);
        fwrite($chunks, $body);
        $body = stream_get_contents($chunks, -1, 0);
    }
    $document = (array) json_decode($body, true);

    $duplicate = $document['duplicate'] ?? null;
    $new = $code === 202 && $duplicate === false && isset($document['id']);
    if ($type === 'application/json' && ($new || ($code === 200 && $duplicate === true))) {
        return STORED;
    }
    $final = $type === 'application/problem+json' && ($document['type'] ?? '') === (FINAL_PROBLEMS[$code] ?? null);
    note(($final ? 'bounced' : 'deferred') . ": the answer had HTTP status $code");
    return $final ? BOUNCE : TRY_LATER;
}

// A large mail goes through a temporary file, since shared hosts give PHP little memory.
function read_mail()
{
    [$mail, $whole] = [fopen('php://temp/maxmemory:' . IN_MEMORY_BYTES, 'w+'), true];
    $input = fopen('php://stdin', 'r');
    for ($length = 0; ($block = fread($input, 65536)) !== false && $block !== ''; $length += strlen($block)) {
        $whole = $whole && fwrite($mail, $block) === strlen($block);
    }
    if (!$whole || !feof($input) || fstat($mail)['size'] !== $length) {
        throw new RuntimeException('the mail could not be read, or kept in the temporary folder');
    }
    return $mail;
}

function relay(): int
{
    if (isset($_SERVER['REQUEST_METHOD'])) {
        throw new RuntimeException('called by a web server; move the relay out of the web root');
    }
    // Read first: a mail server may take a pipe that closes early for a failed delivery.
    $mail = read_mail();
    $url = parse_url(setting('INBOUND_URL'));
    $token = setting('INBOUND_INGEST_TOKEN');
    if (!isset($url['host']) || !in_array($url['scheme'] ?? '', ['http', 'https'], true) || $token === '') {
        throw new RuntimeException('set INBOUND_URL (http or https) and INBOUND_INGEST_TOKEN');
    }
    return exit_status_for(exchange($url, request_head($url, $token, ftell($mail)), $mail));
}

try {
    $status = relay();
} catch (Throwable $error) {
    note('deferred: ' . $error->getMessage());
}
