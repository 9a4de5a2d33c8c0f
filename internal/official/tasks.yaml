# The official suite's scenarios for the tasks extension, and the checks that cover each.
- scenario: tasks-lifecycle
  role: server
  checks:
    - tasks.result-shape
    - tasks.retrievable
    - tasks.tool-error-status
    - tasks.cancel-honoured
    - tasks.cancel-after-end
    - tasks.acknowledgment-empty
    - tasks.official-fixtures
- {scenario: tasks-capability-negotiation, role: server, checks: [tasks.capability-required, tasks.only-when-declared, tasks.official-fixtures]}
- {scenario: tasks-wire-fields, role: server, checks: [tasks.result-shape, tasks.no-former-members, tasks.retrievable]}
- {scenario: tasks-request-state-removal, role: server, checks: [tasks.no-former-members]}
- {scenario: tasks-mrtr-input, role: server, checks: [tasks.result-shape, tasks.input-accepted, tasks.acknowledgment-empty, tasks.official-fixtures]}
- {scenario: tasks-request-headers, role: server, checks: [tasks.name-header-matches, http.method-header-matches]}
- scenario: tasks-dispatch-and-envelope
  role: server
  checks: [tasks.former-methods-gone, tasks.retrievable, tasks.unknown-id-refused, tasks.unknown-input-ignored, result.type-present]
- {scenario: tasks-status-notifications, role: server, checks: [tasks.result-shape, subscriptions.filter-respected]}
- {scenario: tasks-required-task-error, role: server, checks: [tasks.required-enforced, capabilities.missing-error-shape]}
- {scenario: tasks-mrtr-composition, role: server, checks: [tasks.official-fixtures, tasks.no-former-members]}
