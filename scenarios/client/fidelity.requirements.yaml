- id: client.argument-types-kept
  level: ADVICE
  rule: An argument that a tool's schema types as a number is not sent as a string.
  fix: Hold arguments as JSON values, not as a map of strings. Servers validate them against the schema.
  spec: server/tools#calling-tools
  untested: the client gave add_numbers no number

- id: client.http-era-fallback
  level: {stateless: ADVICE}
  transports: [http]
  rule: A client that falls back to initialize after a 400 also does so after a JSON-RPC error with status 200.
  fix: Read the body of a 200 too, even if it is chunked. Older servers that have no sessions refuse an unknown method that way.
  spec: basic/transports/streamable-http#backward-compatibility
  unneeded: the client does not fall back to the handshake

- id: client.include-context-read
  level: {handshake: ADVICE}
  rule: A client that serves a sampling request also serves it with an includeContext that it may be sent.
  fix: Accept "none", "thisServer" and "allServers", spelled just so. You need not include any context.
  spec: client/sampling#creating-messages
  unneeded: the client does not sample, or may not be asked for context
