name: An unknown version is met with a real one
when: {revision: handshake}
connection: bare
steps:
  - do: initialize-as-a-stranger
---
# On stdio this would cost one more process.
name: A supported version is met with the same one
when: {revision: handshake, transport: [http, sse]}
connection: bare
steps:
  - call: {method: initialize, params: {protocolVersion: "${revision}", capabilities: {}}}
    assume: {result: {protocolVersion: {$type: string}}}
    check:
      lifecycle.version-supported: {result: {protocolVersion: "${revision}"}}
