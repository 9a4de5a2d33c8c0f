- name: a cancellation of an unknown request
  pack: conversation
  needs: &notified [an answer in an event stream, an empty first event, a log message ahead of an answer, an unknown notification]
  mock: {fault: [{on: &list {request: {method: tools/list}}, before: [&cancelled {method: notifications/cancelled, params: {requestId: unknown}}]}]}
  checks: [{check: client.invalid-cancellation-ignored, given: *cancelled}]

- name: the completion of an unknown elicitation
  when: {revision: 2025-11-25}
  pack: conversation
  needs: *notified
  mock: {fault: [{on: *list, before: [&completed {method: notifications/elicitation/complete, params: {elicitationId: unknown}}]}]}
  checks: [{check: client.unknown-completion-ignored, given: *completed}]

- name: a discovery of only tools
  when: {revision: stateless}
  mock: {capabilities: {tools: {}}}
  checks:
    - check: client.prompts-capability-respected
      if: &prompts {method: {$regex: '^prompts/'}}
      given: {result: {supportedVersions: {$type: array}}}
      never: *prompts
      message: the client asked for prompts

- name: input_required for roots, declared or not
  when: {revision: stateless}
  mock:
    fault: [{on: {request: {method: tools/call}, once: true}, result: {resultType: input_required, inputRequests: {unasked: {method: roots/list}}}}]
  checks:
    - check: client.served-are-declared
      given: {result: {resultType: input_required}}
      never: {params: {inputResponses: {unasked: {roots: {$type: array}}}, _meta: {io.modelcontextprotocol/clientCapabilities: {roots: {$absent: true}}}}}
      message: the client gave its roots, but does not declare the roots capability
