# The official suite's client scenarios, other than those of authorization, and the checks that cover each.
- {scenario: initialize, role: client, checks: [client.initialize-first, client.initialize-shape]}
- {scenario: tools_call, role: client, checks: [client.request-shape]}
- {scenario: elicitation-sep1034-client-defaults, role: client, checks: [client.elicitation-defaults, client.elicitation-content-valid]}
- {scenario: sse-retry, role: client, checks: [client.stream-resumed, client.retry-respected]}
- scenario: request-metadata
  role: client
  checks: [client.request-meta, client.client-info, client.http-version-header, client.version-retried]
- scenario: sep-2322-client-request-state
  role: client
  checks: [client.request-state-echoed, client.retry-has-new-id, client.input-provided, client.result-type-default]
- {scenario: http-standard-headers, role: client, checks: [client.http-method-header, client.http-name-header]}
- {scenario: http-custom-headers, role: client, checks: [client.http-param-headers]}
- {scenario: http-invalid-tool-headers, role: client, checks: [client.invalid-header-tools-excluded]}
- {scenario: json-schema-ref-no-deref, role: client, checks: [client.schema-ref-not-fetched]}
- {scenario: json-schema-2020-12-preservation, role: client, checks: [client.schema-preserved]}
