# 2024-11-05 has no Streamable HTTP. A server that negotiates it there is warned of what breaks clients all the same.
- id: http.response-content-type
  level: {2024-11-05: ADVICE, 2025-03-26..: MUST}
  transports: [http]
  rule: A request is answered with application/json or text/event-stream.
  fix: Set Content-Type to one of the two, and put the answer in the response to the POST. Status 202 is for notifications.
  spec:
    2024-11-05: https://modelcontextprotocol.io/specification/2025-03-26/basic/transports#sending-messages-to-the-server
    2025-03-26..2025-11-25: basic/transports#sending-messages-to-the-server
    stateless: basic/transports/streamable-http#sending-messages

- id: http.notification-accepted
  level: {2025-03-26..: MUST}
  transports: [http]
  rule: A notification or a response is accepted with status 202 and no body, or refused with an error status.
  fix: When the message is not a request, send 202 and write nothing.
  spec: {handshake: "basic/transports#sending-messages-to-the-server", stateless: "basic/transports/streamable-http#sending-messages"}

- id: http.notification-unanswered
  level: {2024-11-05: MUST}
  transports: [http]
  rule: The POST of a notification is not answered with a JSON-RPC response.
  fix: When the message has no id, send 202 and write nothing.
  spec: https://www.jsonrpc.org/specification#notification

- id: http.event-type
  level: ADVICE
  transports: [http]
  rule: A message on an event stream is in an event of type "message".
  fix: Leave out "event:", or make it "message". Clients pass over events of any other type.
  spec: https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation
  unneeded: the server sent no message on an event stream

- id: http.session-id-characters
  level: {2025-03-26..2025-11-25: MUST}
  transports: [http]
  rule: A session id has only visible ASCII characters.
  fix: Use a UUID, or random bytes in hex or Base64.
  spec: basic/transports#session-management
  unneeded: the server gives no session id

- id: http.event-id-unique
  level: {2025-03-26..2025-11-25: MUST}
  transports: [http]
  rule: No two events of a session have the same id.
  fix: Put the name of the stream in each id, or number events across the whole session.
  spec: basic/transports#resumability-and-redelivery
  unneeded: the server gives its events no ids

- id: http.no-response-on-get
  level: {2025-03-26..2025-11-25: MUST}
  transports: [http]
  rule: The GET stream carries no response, unless it resumes a request.
  fix: Write each response to the POST that carried its request.
  spec: basic/transports#listening-for-messages-from-the-server
  unneeded: no GET stream was opened

- id: http.one-stream-per-message
  level: {2025-03-26..2025-11-25: MUST}
  transports: [http]
  rule: Each message is sent on only one stream.
  fix: Do not broadcast. Use the stream of the request that the message belongs to, or else one GET stream.
  spec: basic/transports#multiple-connections
  unneeded: the server sent no request

- id: http.stream-related
  level: {2025-03-26..2025-11-25: SHOULD, stateless: MUST}
  transports: [http]
  rule: A request's stream carries no other request's progress.
  fix: Keep each response stream with its request, not in a variable that the next request overwrites.
  spec: {handshake: "basic/transports#sending-messages-to-the-server", stateless: "basic/transports/streamable-http#receiving-messages"}
  unneeded: the server reported no progress

- id: http.get-stream-unrelated
  level: {2025-03-26..2025-11-25: SHOULD}
  transports: [http]
  rule: A request's progress does not come on the GET stream.
  fix: Send it on the event stream that answers the request. Most SDKs do if it is sent through the request's context.
  spec: basic/transports#listening-for-messages-from-the-server
  unneeded: the server reported no progress
