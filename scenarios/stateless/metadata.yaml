name: The server can be discovered
when: {revision: stateless}
steps:
  - call: {method: server/discover}
    as: discovered
    check:
      stateless.discover-implemented: {result: {$absent: false}}
  # Servers that choose an era by comparing dates treat these two differently.
  - each: ["2099-01-01", "1900-01-01"]
    as: version
    steps:
      - call: {method: "${harmless}", params: {_meta: {io.modelcontextprotocol/protocolVersion: "${version}"}}}
        as: refusal
        check:
          stateless.unsupported-version:
            error: {code: -32022, data: {supported: {$contains: "${revision}"}, requested: "${version}"}}
            $oneOf: [{$http: {status: 400}}, {$http: {$absent: true}}]
      - each: refusal.error.data.supported
        when: {has: discovered.result.supportedVersions}
        steps:
          - answer: discovered
            check:
              stateless.versions-agree: {result: {supportedVersions: {$contains: "${item}"}}}
---
name: Each request must carry its own metadata
when: {revision: stateless}
connection: alone
steps:
  - call: {method: "${harmless}"}
    omit: ['params._meta.io\.modelcontextprotocol/clientCapabilities']
    subject: clientCapabilities
    check: &refused
      stateless.meta-required: {error: {code: -32602}, $oneOf: [{$http: {status: 400}}, {$http: {$absent: true}}]}
  - call: {method: "${harmless}"}
    when: &http {transport: http}
    omit: &version ['params._meta.io\.modelcontextprotocol/protocolVersion']
    subject: protocolVersion
    check: *refused
  - call: {method: "${harmless}"}
    when: *http
    omit: [params._meta]
    subject: _meta
    check: *refused
  # With no version and no header, a server of both eras may take the request for an older
  # client's, and refuse it in that era's words.
  - call: {method: server/discover}
    when: {transport: stdio}
    omit: *version
    subject: protocolVersion
    check:
      stateless.meta-required: {error: {}}
---
name: A client need not name itself
when: {revision: stateless}
steps:
  - call: {method: "${harmless}"}
    omit: ['params._meta.io\.modelcontextprotocol/clientInfo']
    check:
      stateless.client-info-optional: {result: {$absent: false}}
