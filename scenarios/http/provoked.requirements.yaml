- id: http.retry-before-close
  level: {2025-11-25: SHOULD}
  rule: A retry field is sent before a connection is closed in the middle of its stream.
  fix: Send an event with a retry field, in milliseconds, before you close the connection.
  spec: basic/transports#sending-messages-to-the-server
  transports: [http]
  unneeded: the server closed no connection before its response

- id: http.stream-resumed
  level: {2025-11-25: SHOULD}
  rule: A stream whose connection the server closed gives its response when the client resumes it.
  fix: Keep the stream's events, and replay those after Last-Event-ID on the GET. Without such a store, leave the connection open.
  spec: basic/transports#sending-messages-to-the-server
  transports: [http]
  unneeded: the server closed no connection before its response

- id: http.replay-own-stream
  level: {2025-03-26..2025-11-25: MUST}
  rule: A resumed stream replays no message of another stream.
  fix: Store events by stream, and find the stream from Last-Event-ID before you replay.
  spec: basic/transports#resumability-and-redelivery
  transports: [http]
  unneeded: the server's events have no ids

- id: http.param-header-base64
  level: {stateless: ADVICE}
  rule: An Mcp-Param header whose Base64 is malformed gets status 400 and error -32020.
  fix: Decode strictly. A lenient decoder accepts values that a proxy in front of it reads otherwise.
  spec: basic/transports/streamable-http#value-encoding
  transports: [http]
  unneeded: no tool that was called has a text argument with an x-mcp-header annotation
