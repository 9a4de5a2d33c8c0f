- id: capabilities.notifications-declared
  roles: [server, client]
  level: {..2025-03-26: SHOULD, 2025-06-18..2025-11-25: MUST}
  rule: A change notification is sent only under the capability that announces it.
  fix: Declare listChanged or subscribe as true for that feature, or do not send the notification.
  spec: basic/lifecycle#operation
  unneeded: it sent no change notification

- id: capabilities.client-respected
  level: {..2025-03-26: SHOULD, 2025-06-18..: MUST}
  rule: The server asks for roots, sampling or elicitation only if the client declared it.
  fix: Check the client's capabilities first, and do without or return an error if the one needed is absent.
  spec: {handshake: "basic/lifecycle#operation", stateless: "basic/patterns/mrtr#server-requirements-basic-workflow"}
  unneeded: the server asked nothing of the client

- id: capabilities.missing-error-shape
  level: {stateless: MUST}
  rule: Error -32021 lists what is missing in data.requiredCapabilities, and over HTTP has status 400.
  fix: "Send \"data\": {\"requiredCapabilities\": {\"sampling\": {}}}, before any event stream is opened."
  spec: basic#_meta
  unneeded: the server never sent error -32021

- id: capabilities.extension-names
  roles: [server, client]
  level: {stateless: MUST}
  rule: An extension's identifier is a _meta key with a prefix.
  fix: Name it under a domain of yours, as in "com.example/my-extension".
  spec: basic/versioning#extension-negotiation
  unneeded: it declares no extension
