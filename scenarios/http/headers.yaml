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
  # With one revision in this era, a version that differs is also unsupported. Each has its MUST, and no text orders them.
  - each:
      - {name: another in the body, body: "1999-01-01", header: "${revision}"}
      - {name: another in the header, body: "${revision}", header: "2099-01-01"}
    steps:
      - call: {method: "${harmless}", params: {_meta: {io.modelcontextprotocol/protocolVersion: "${item.body}"}}}
        headers: {MCP-Protocol-Version: "${item.header}"}
        check:
          http.version-header-matches: {error: {code: {$oneOf: [-32020, -32022]}}, $http: {status: 400}}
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
