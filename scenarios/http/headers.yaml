name: The version header is checked, but not required
when: {transport: http, revision: "2025-06-18..2025-11-25"}
steps:
  - call: {method: "${harmless}"}
    headers: {MCP-Protocol-Version: "1999-01-01"}
    check:
      http.version-header-validated: {$http: {status: 400}}
  - call: {method: "${harmless}"}
    when: {has: target.session}
    headers: &bare {MCP-Protocol-Version: null}
    check: &served
      http.version-header-optional: {result: {$absent: false}}
  - call: {method: "${harmless}"}
    when: {lacks: target.session}
    headers: *bare
    assume: {$not: {$http: {status: 400}}}
    otherwise: {skip: "with no session, the server may refuse the 2025-03-26 that it assumes"}
    check: *served
---
name: The version header must agree with the body
when: {transport: http, revision: stateless}
steps:
  - call: {method: "${harmless}", params: {_meta: {io.modelcontextprotocol/protocolVersion: "1999-01-01"}}}
    headers: {MCP-Protocol-Version: "${revision}"}
    subject: differs
    check: &refused
      http.version-header-matches: {error: {code: -32020}, $http: {status: 400}}
  # A server for clients from before the header may take its absence for 2025-03-26.
  - call: {method: server/discover}
    as: discovered
  - call: {method: "${harmless}"}
    when: {lacks: 'discovered.result.supportedVersions.#(<"2025-06-18")'}
    headers: {MCP-Protocol-Version: null}
    subject: missing
    check: *refused
---
name: The method header must agree with the body
when: {transport: http, revision: stateless}
steps:
  - each:
      - {name: missing, header: null}
      - {name: differs, header: mcp-conform/another-method}
      - {name: differs in case, header: SERVER/DISCOVER}
    steps:
      - call: {method: server/discover}
        headers: {Mcp-Method: "${item.header}"}
        check:
          http.method-header-matches: {error: {code: -32020}, $http: {status: 400}}
---
name: The name header must agree with the body
when: {transport: http, revision: stateless}
steps:
  - do: vary-name-header
---
name: Header names may be in any case
when: {transport: http, revision: stateless}
steps:
  - do: respell-header-names
