- rule: A client that serves roots, sampling or elicitation declares that.
  roles: [client]
  checks: [client.served-are-declared]
  stated:
    - {in: all, at: client/roots#capabilities, must: 1}
    - {in: all, at: client/sampling#capabilities, must: 1}
    - {in: 2025-06-18.., at: client/elicitation#capabilities, must: 1}
- rule: A root is a file URI.
  roles: [client]
  checks: [client.roots-are-files]
  stated:
    - {in: all, at: client/roots#root, must: 1}
- rule: Only permitted, validated and accessible roots are exposed.
  roles: [client]
  reason: internal
  stated:
    - {in: all, at: client/roots#security-considerations, must: 1}
- rule: The server keeps within the roots, and copes when they change or vanish.
  roles: [server]
  reason: meaning
  stated:
    - {in: all, at: client/roots#security-considerations, should: 1}
- rule: The user consents to roots, and can manage them.
  roles: [client]
  reason: user-interface
  stated:
    - {in: all, at: client/roots#implementation-guidelines, should: 1}
- rule: The server looks for the roots capability before it asks.
  roles: [server]
  checks: [capabilities.client-respected]
  stated:
    - {in: all, at: client/roots#implementation-guidelines, should: 1}
- rule: A change of the roots is announced.
  roles: [client]
  reason: cannot-provoke
  stated:
    - {in: ..2025-11-25, at: client/roots#root-list-changes, must: 1}
- rule: A client without roots answers with error -32601.
  roles: [client]
  checks: [client.unsupported-request-refused]
  stated:
    - {in: ..2025-11-25, at: client/roots#error-handling, should: 1}
- rule: A person can review, edit and deny sampling.
  roles: [client]
  reason: user-interface
  stated:
    - {in: all, at: client/sampling#user-interaction-model, should: 2}
    - {in: all, at: client/sampling#security-considerations, should: 1}
- rule: A client that takes tools in sampling declares sampling.tools.
  roles: [client]
  checks: [client.served-are-declared]
  stated:
    - {in: 2025-11-25.., at: client/sampling#tools-in-sampling, must: 1}
- rule: Tools are offered only to a client that declared sampling.tools.
  roles: [server]
  checks: [sampling.tools-declared]
  stated:
    - {in: 2025-11-25.., at: client/sampling#tools-in-sampling, must: 1}
- rule: includeContext is left at none.
  roles: [server]
  checks: [sampling.context-avoided]
  stated:
    - {in: 2025-11-25.., at: client/sampling#capabilities, should: 1}
- rule: Context is asked for only if the client declared sampling.context.
  roles: [server]
  checks: [sampling.context-declared]
  stated:
    - {in: 2025-11-25.., at: client/sampling#capabilities, should: 1}
- rule: Each tool use is followed by a user message with its result, and only results.
  roles: [server]
  checks: [sampling.tool-results-balanced]
  stated:
    - {in: 2025-11-25.., at: client/sampling#tool-result-messages, must: 1}
    - {in: 2025-11-25.., at: client/sampling#tool-use-and-result-balance, must: 1}
    - {in: 2025-11-25.., at: client/sampling#security-considerations, must: 1}
- rule: The model uses a tool, or none, as toolChoice says.
  roles: [client]
  reason: third-party
  stated:
    - {in: 2025-11-25.., at: client/sampling#tool-choice-modes, must: 2}
- rule: A sampling message has a role and content.
  roles: [server]
  checks: [input.result-shape]
  stated:
    - {in: 2026-07-28, at: client/sampling#messages, must: 1}
- rule: Messages are not kept between requests.
  roles: [client]
  reason: internal
  stated:
    - {in: 2026-07-28, at: client/sampling#messages, should: 1}
- rule: maxTokens is respected.
  roles: [client]
  reason: internal
  stated:
    - {in: 2026-07-28, at: client/sampling#sampling-parameters, must: 1}
- rule: Message content is validated, and sensitive data is handled with care.
  roles: [server, client]
  reason: internal
  stated:
    - {in: all, at: client/sampling#security-considerations, must: 1, should: 1}
- rule: Model hints are respected.
  roles: [client]
  reason: internal
  stated:
    - {in: all, at: client/sampling#security-considerations, should: 1}
- rule: Sampling is rate limited.
  roles: [client]
  reason: no-bound
  stated:
    - {in: all, at: client/sampling#security-considerations, should: 1}
- rule: Tool loops have a limit.
  roles: [server, client]
  reason: no-bound
  stated:
    - {in: 2025-11-25.., at: client/sampling#security-considerations, should: 1}
- rule: A sampling request that is refused or unbalanced gets an error.
  roles: [client]
  checks: [client.unbalanced-sampling-refused]
  reason: cannot-provoke
  stated:
    - {in: ..2025-11-25, at: client/sampling#error-handling, should: 1}
- rule: A form asks for no password, key or other secret.
  roles: [server]
  checks: [elicitation.form-has-no-secrets]
  stated:
    - {in: 2025-06-18, at: client/elicitation#user-interaction-model, must: 1}
    - {in: 2025-06-18, at: client/elicitation#security-considerations, must: 1}
    - {in: 2025-11-25.., at: client/elicitation#user-interaction-model, must: 2}
    - {in: 2025-11-25.., at: client/elicitation#form-mode-security, must: 1}
- rule: The user sees who asks, for what and why, and can review, decline or cancel.
  roles: [client]
  reason: user-interface
  stated:
    - {in: 2025-06-18, at: client/elicitation#user-interaction-model, should: 1}
    - {in: 2025-06-18, at: client/elicitation#security-considerations, should: 4}
    - {in: 2025-11-25.., at: client/elicitation#user-interaction-model, must: 1}
    - {in: 2025-11-25.., at: client/elicitation#security-considerations, must: 1, should: 3}
- rule: A client that declares elicitation supports a mode, and takes a request with none for a form.
  roles: [client]
  checks: [client.form-mode-served]
  stated:
    - {in: 2025-11-25.., at: client/elicitation#capabilities, must: 1}
    - {in: 2025-11-25.., at: client/elicitation#elicitation-requests, must: 1}
- rule: Only declared modes are used.
  roles: [server]
  checks: [elicitation.mode-declared]
  stated:
    - {in: 2025-11-25.., at: client/elicitation#capabilities, must: 1}
- rule: An elicitation has a message, and a flat schema or a valid URL, as its mode says.
  roles: [server]
  checks: [elicitation.request-shape, input.result-shape]
  stated:
    - {in: 2025-06-18, at: client/elicitation#request-schema, uncounted: MUST}
    - {in: 2025-11-25.., at: client/elicitation#elicitation-requests, must: 1}
    - {in: 2025-11-25.., at: client/elicitation#form-mode-elicitation-requests, must: 1}
    - {in: 2025-11-25.., at: client/elicitation#url-mode-elicitation-requests, must: 2}
- rule: A form is filled with its defaults.
  roles: [client]
  checks: [client.elicitation-defaults]
  stated:
    - {in: 2025-11-25.., at: client/elicitation#requested-schema, should: 1}
- rule: The user can retry or cancel while a URL elicitation is open.
  roles: [client]
  reason: user-interface
  stated:
    - {in: 2025-11-25, at: client/elicitation#completion-notifications-for-url-mode-elicitation, should: 1}
    - {in: 2026-07-28, at: client/elicitation#example-request-sensitive-data, should: 1}
- rule: Elicitations and their state are protected, and bound to a verified user.
  roles: [server]
  reason: internal
  stated:
    - {in: 2025-11-25, at: client/elicitation#statefulness, must: 4}
    - {in: 2025-11-25.., at: client/elicitation#security-considerations, must: 1}
    - {in: 2025-11-25.., at: client/elicitation#identifying-the-user, must: 1, should: 1}
    - {in: 2026-07-28, at: client/elicitation#statefulness, must: 3}
- rule: URL mode is not used to authorize users for the server itself.
  roles: [server]
  reason: meaning
  stated:
    - {in: 2025-11-25.., at: client/elicitation#url-mode-elicitation-for-oauth-flows, must: 1}
- rule: Third-party credentials never pass through the client.
  roles: [server]
  reason: meaning
  stated:
    - {in: 2025-11-25.., at: client/elicitation#understanding-the-distinction, must: 2}
- rule: The user authorizes the server directly, and the client's credentials go to no third party.
  roles: [server]
  reason: internal
  stated:
    - {in: 2025-11-25.., at: client/elicitation#understanding-the-distinction, must: 2}
- rule: The server copes when an elicitation is declined, cancelled or fails.
  roles: [server]
  checks: [elicitation.refusal-handled]
  stated:
    - {in: 2026-07-28, at: client/elicitation#error-handling, must: 1, should: 1}
- rule: Error -32042 is used when a URL elicitation is needed, and only then.
  roles: [server]
  reason: meaning
  stated:
    - {in: 2025-11-25, at: client/elicitation#error-handling, must: 1}
    - {in: 2025-11-25, at: client/elicitation#url-elicitation-required-error, must: 1}
- rule: An undeclared mode gets error -32602.
  roles: [client]
  checks: [client.elicitation-mode-refused]
  stated:
    - {in: 2025-11-25, at: client/elicitation#error-handling, must: 1}
- rule: Elicitations are rate limited.
  roles: [client]
  reason: no-bound
  stated:
    - {in: 2025-06-18..2025-11-25, at: client/elicitation#security-considerations, should: 1}
- rule: The client's answer fits the requested schema.
  roles: [client]
  checks: [client.elicitation-content-valid]
  stated:
    - {in: 2025-06-18, at: client/elicitation#security-considerations, should: 1}
    - {in: 2025-11-25.., at: client/elicitation#form-mode-security, should: 1}
- rule: The server validates the answer against its schema.
  roles: [server]
  reason: meaning
  stated:
    - {in: 2025-06-18, at: client/elicitation#security-considerations, uncounted: SHOULD}
    - {in: 2025-11-25.., at: client/elicitation#form-mode-security, should: 1}
- rule: An elicitation's URL holds nothing sensitive, and is not signed in already.
  roles: [server]
  reason: meaning
  stated:
    - {in: 2025-11-25.., at: client/elicitation#safe-url-handling, must: 2}
- rule: A form holds no link.
  roles: [server]
  checks: [elicitation.form-has-no-links]
  stated:
    - {in: 2025-11-25.., at: client/elicitation#safe-url-handling, should: 1}
- rule: An elicitation's URL uses HTTPS, outside development.
  roles: [server]
  checks: [elicitation.url-is-https]
  stated:
    - {in: 2025-11-25.., at: client/elicitation#safe-url-handling, should: 1}
- rule: An elicitation's URL is not fetched ahead.
  roles: [client]
  checks: [client.elicitation-url-not-fetched]
  stated:
    - {in: 2025-11-25.., at: client/elicitation#safe-url-handling, must: 1}
- rule: A URL is shown in full, with warnings, and opened safely and only with consent.
  roles: [client]
  reason: user-interface
  stated:
    - {in: 2025-11-25.., at: client/elicitation#safe-url-handling, must: 4, should: 3}
- rule: Whoever opens the URL is verified to be the user who began the elicitation.
  roles: [server]
  reason: unsafe-probe
  stated:
    - {in: 2025-11-25.., at: client/elicitation#phishing, must: 3}
- rule: A completion goes to the client that was asked, with its elicitationId.
  roles: [server]
  checks: [elicitation.completion-known]
  stated:
    - {in: 2025-11-25, at: client/elicitation#completion-notifications-for-url-mode-elicitation, must: 2}
- rule: A completion with an unknown id is ignored.
  roles: [client]
  checks: [client.unknown-completion-ignored]
  stated:
    - {in: 2025-11-25, at: client/elicitation#completion-notifications-for-url-mode-elicitation, must: 1}
- rule: Error -32042 lists URL elicitations, each with an id.
  roles: [server]
  checks: [elicitation.required-error-shape]
  stated:
    - {in: 2025-11-25, at: client/elicitation#url-elicitation-required-error, must: 2}
