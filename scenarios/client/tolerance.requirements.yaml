- id: client.invalid-cancellation-ignored
  level: SHOULD
  rule: The client ignores a cancellation of a request that it does not know.
  fix: Look the requestId up, and do nothing if it is not there.
  spec: {handshake: "basic/utilities/cancellation#error-handling", stateless: "basic/patterns/cancellation#error-handling"}

- id: client.unknown-completion-ignored
  level: {2025-11-25: MUST}
  rule: The client ignores the completion of an elicitation that it does not know.
  fix: Look the elicitationId up, and do nothing if it is not there.
  spec: client/elicitation#completion-notifications-for-url-mode-elicitation

- id: client.prompts-capability-respected
  level: {stateless: SHOULD}
  rule: A client that has discovered a server asks for prompts only if the server declared them.
  fix: Look for capabilities.prompts in the result of server/discover first.
  spec: server/prompts#implementation-considerations
  unneeded: the client did not both discover the server and use prompts

- id: client.form-mode-served
  level: {2025-11-25..: MUST}
  capability: elicitation
  rule: A client that declares forms takes an elicitation with no mode for a form.
  fix: Read a missing mode as "form". With no handler for elicitation, do not declare it.
  spec: client/elicitation#elicitation-requests
  unneeded: the client does not take forms

- id: client.elicitation-url-not-fetched
  level: {2025-11-25..: MUST}
  transports: [http]
  rule: The client does not fetch an elicitation's URL unless its user accepts.
  fix: Show the URL as text, with no preview, and open it only after consent.
  spec: client/elicitation#safe-url-handling
  unneeded: the client was sent no elicitation in URL mode

- id: client.sse-endpoint-used
  level: {handshake: MUST}
  transports: [sse]
  rule: The client posts to the URI of the endpoint event, as it was given.
  fix: Resolve the event's data against the stream's URL, and keep all of its query.
  spec: https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
