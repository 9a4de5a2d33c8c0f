- id: jsonrpc.valid-json
  roles: [server, client]
  level: MUST
  transports: [http, sse]
  rule: Each JSON body and message event holds a JSON-RPC message.
  fix: Serialize with a JSON library, which never writes NaN or half a message. Use an SSE comment for a keep-alive.
  spec: {2024-11-05: basic/messages, 2025-03-26..: "basic#messages"}

- id: jsonrpc.envelope
  roles: [server, client]
  level: MUST
  rule: Each message has jsonrpc "2.0", and exactly one of a method, a result and an error.
  fix: Build every message in one place. Leave out members that do not apply, rather than setting them to null.
  spec: {2024-11-05: basic/messages, 2025-03-26..: "basic#messages"}

- id: jsonrpc.request-id-type
  level: {handshake: MUST}
  rule: A request's id is a string or an integer.
  fix: Number requests from a counter. An id is never null or a fraction.
  spec: {2024-11-05: "basic/messages#requests", 2025-03-26..: "basic#requests"}
  unneeded: the server sent no request

- id: jsonrpc.request-id-unique
  level: {handshake: MUST}
  rule: A request's id is new to the session.
  fix: Take each id from one counter that only goes up.
  spec: {2024-11-05: "basic/messages#requests", 2025-03-26..: "basic#requests"}
  unneeded: the server sent no request

- id: jsonrpc.response-id-matches
  level: MUST
  rule: A response has the id of its request, with the same type and value.
  fix: Copy the id as it came, without converting it to a number or a string. Send no response unasked.
  spec: {2024-11-05: "basic/messages#responses", 2025-03-26..2025-06-18: "basic#responses", 2025-11-25..: "basic#result-responses"}

- id: jsonrpc.single-response
  level: MUST
  rule: A request gets only one response.
  fix: Return after sending a result or an error, so that no second branch answers too.
  spec: https://www.jsonrpc.org/specification#response_object

- id: jsonrpc.notification-unanswered
  level: MUST
  transports: [stdio, sse]
  rule: A notification gets no response.
  fix: When a message has no id, send nothing back, not even an error for an unknown method.
  spec: {2024-11-05: "basic/messages#notifications", 2025-03-26..: "basic#notifications"}

- id: jsonrpc.error-shape
  level: MUST
  rule: An error is an object with an integer code and a string message.
  fix: "Send {\"code\": -32603, \"message\": \"...\"}, and put anything else in \"data\"."
  spec: {2024-11-05: "basic/messages#responses", 2025-03-26..2025-06-18: "basic#responses", 2025-11-25..: "basic#error-responses"}
  unneeded: the server sent no error

- id: jsonrpc.error-code-reserved
  level: {stateless: MUST}
  rule: No error has the retired code -32002 or -32042, or an undefined one from -32020 to -32099.
  fix: Use a standard code, or one of your own outside -32768 to -32000.
  spec: basic#error-codes

- id: jsonrpc.error-code-outside-range
  level: {stateless: SHOULD}
  rule: A server's own error codes lie outside JSON-RPC's reserved range.
  fix: Replace codes such as -32000 with a standard code, or with one outside -32768 to -32000.
  spec: basic#error-codes

- id: jsonrpc.no-batches
  roles: [server, client]
  level: {2024-11-05: MUST, 2025-06-18..: MUST}
  rule: A frame is one message, not a batch.
  fix: Send each message on its own. Only 2025-03-26 has batches.
  spec: {2024-11-05: basic/messages, 2025-03-26..: "basic#messages"}

- id: jsonrpc.params-shape
  level: MUST
  rule: The params of a server's notifications and requests fit their method's schema.
  fix: Correct the member that the finding names. Leave out an optional member rather than setting it to null.
  spec: {2024-11-05: basic/messages, 2025-03-26..: "basic#messages"}
  unneeded: the server sent no notification or request
