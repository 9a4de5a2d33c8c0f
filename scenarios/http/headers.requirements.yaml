- id: http.version-header-validated
  level: {2025-06-18..2025-11-25: MUST}
  transports: [http]
  rule: A request with an unsupported MCP-Protocol-Version header gets status 400.
  fix: Compare the header with the versions that you support, and answer 400 to any other.
  spec: basic/transports#protocol-version-header

- id: http.version-header-optional
  level: {2025-06-18..2025-11-25: SHOULD}
  transports: [http]
  rule: A request without the MCP-Protocol-Version header is served in the session's version, or else in 2025-03-26.
  fix: When the header is absent, use the version that the session negotiated.
  spec: basic/transports#protocol-version-header

- id: http.version-header-matches
  level: &must {stateless: MUST}
  transports: [http]
  rule: A request whose MCP-Protocol-Version header is missing, or differs from its _meta, gets status 400 and error -32020.
  fix: Require the header, and compare it with the version in _meta. A gateway that trusts it could otherwise be deceived.
  spec: basic/transports/streamable-http#protocol-version-header

- id: http.method-header-matches
  level: *must
  transports: [http]
  rule: A request whose Mcp-Method header is missing, or differs from its method, gets status 400 and error -32020.
  fix: Require the header, and compare it with the body's method exactly. A gateway that trusts it could otherwise be deceived.
  spec: &validation basic/transports/streamable-http#server-validation

- id: http.name-header-matches
  level: *must
  transports: [http]
  rule: A request whose Mcp-Name header is missing, or differs from its name or URI, gets status 400 and error -32020.
  fix: Require the header on tools/call, prompts/get and resources/read, and compare it with params.name or params.uri.
  spec: *validation
  unneeded: &nameless the server has no tools or prompts, and no resource that is safe to read

- id: http.name-header-decoded
  level: *must
  transports: [http]
  rule: An Mcp-Name header in the form =?base64?...?= is decoded before it is compared.
  fix: Strip the markers and decode the Base64. Clients must send names and URIs outside ASCII that way.
  spec: basic/transports/streamable-http#value-encoding
  unneeded: *nameless

- id: http.header-names-any-case
  level: *must
  transports: [http]
  rule: Header names are read in any letter case.
  fix: Look headers up through your HTTP library's case-insensitive accessor. HTTP/2 sends every name in lower case.
  spec: basic/transports/streamable-http#case-sensitivity

- id: http.method-not-found-status
  level: *must
  transports: [http]
  rule: Error -32601 comes with status 404.
  fix: Answer an unknown method with status 404 and the JSON-RPC error as the body.
  spec: basic/transports/streamable-http#protocol-version-header
