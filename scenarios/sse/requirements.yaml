- id: sse.answers-on-stream
  level: {handshake: MUST}
  transports: [sse]
  rule: Over HTTP+SSE, answers are sent as message events on the stream, not only in the response to the POST.
  fix: Answer the POST with 202, and write the JSON-RPC response to the session's event stream. Clients read only the stream.
  spec: https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
