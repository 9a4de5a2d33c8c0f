- id: jsonrpc.method-not-found
  level: MUST
  rule: An unknown method is answered with error -32601.
  fix: Return -32601 from the dispatcher's default branch.
  spec: https://www.jsonrpc.org/specification#error_object
