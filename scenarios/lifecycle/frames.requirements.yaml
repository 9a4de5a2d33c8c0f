- id: lifecycle.initialize-result-shape
  level: {handshake: MUST}
  rule: The result of initialize has protocolVersion, capabilities and a serverInfo with a name and a version.
  fix: "Return all three, with an object for each capability, as in \"capabilities\": {\"tools\": {}}."
  spec: basic/lifecycle#initialization

- id: lifecycle.quiet-before-initialized
  level: {handshake: SHOULD}
  rule: The server sends no request but ping before notifications/initialized.
  fix: Ask for roots, sampling or input only once that notification has come.
  spec: basic/lifecycle#initialization

- id: lifecycle.no-server-requests
  level: {stateless: MUST}
  rule: The server sends no requests of its own.
  fix: Ask for input with an input_required result. This revision has no ping.
  spec: basic/patterns

- id: lifecycle.methods-of-revision
  roles: [server, client]
  level: {..2025-03-26: SHOULD, 2025-06-18..2025-11-25: MUST, stateless: ADVICE}
  rule: No message uses a method that belongs to another revision, or to the other side.
  fix: Check the revision in use before sending a method that only some revisions have.
  spec: {handshake: "basic/lifecycle#operation", stateless: "basic/versioning#protocol-version-negotiation"}
  unneeded: it sent no notification or request
