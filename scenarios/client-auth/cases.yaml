# Each case starts the client once against a protected mock. `server` is the `auth` key of a mock
# file, and `announce` is the official scenario whose client behaviour the case needs.
# The mock judges every request by itself. `expect` adds what only the course of the run shows:
# after a step, the client must `reach` another, or must `never` take some.
# internal/oauth/authtrial/case.go describes the other keys.

# The cases that are played first, and show whether the client signs in at all.

- name: A plain sign-in
  announce: auth/metadata-default
  revisions: 2025-06-18..
  opening: true
  server: &plain
    registration: dynamic
    tokenMethods: none
    noRefresh: true
    endpointPath: /oauth
  expect:
    - {reach: resource-metadata, check: client.auth-resource-metadata}
    - {after: resource-metadata, reach: server-metadata, check: client.auth-server-metadata}
    - &endpoints {after: server-metadata, reach: token, onlyWith: miss, check: client.auth-endpoints-from-metadata}
    - &registers {after: server-metadata, reach: registration, onlyWith: authorization, check: client.auth-dynamic-registration}

- name: A plain sign-in, with metadata on the server's own origin
  announce: auth/2025-03-26-oauth-metadata-backcompat
  revisions: 2025-03-26
  opening: true
  authorities: 0
  server: &legacy {<<: *plain, resourceMetadataAt: none}
  expect:
    - {reach: server-metadata, check: client.auth-server-metadata}
    - *endpoints
    - *registers

- name: Client ID Metadata Documents are offered
  announce: auth/basic-cimd
  revisions: 2025-11-25..
  opening: true
  server: {<<: *plain, registration: [dynamic, document]}

- name: The client is registered beforehand
  announce: auth/pre-registration
  revisions: 2025-11-25..
  opening: true
  give: secret
  server: &preregistered
    <<: *plain
    registration: none
    tokenMethods: client_secret_basic
    clients: {id: pre-registered-client, secret: pre-registered-secret}
  expect:
    after: server-metadata
    reach: token
    onlyWith: miss
    otherwise: the client did not use the client_id and client_secret in MCP_CONFORMANCE_CONTEXT
    check: client.auth-preregistration

- name: Client credentials with a secret
  announce: auth/client-credentials-basic
  revisions: 2025-11-25..
  opening: true
  give: secret
  server: &machine
    <<: *preregistered
    clients: {id: conformance-test-client, secret: conformance-test-secret}
    serverMetadata: {grant_types_supported: [client_credentials]}

- name: Client credentials with a signed assertion
  announce: auth/client-credentials-jwt
  revisions: 2025-11-25..
  opening: true
  give: key
  server: {<<: *machine, tokenMethods: private_key_jwt, clients: {id: conformance-test-client}}

# Discovery

- name: Resource metadata at the endpoint's well-known address, and an OpenID provider
  announce: auth/metadata-var1
  revisions: 2025-11-25..
  server: {<<: *plain, challenge: &silent 'Bearer realm="mcp"', serverMetadataAt: openid}
  expect:
    - &fallback {reach: resource-metadata, check: client.auth-resource-metadata-fallback}
    - &openid {after: resource-metadata, reach: server-metadata, check: client.auth-server-metadata-openid}

- name: Resource metadata at the root, and an issuer with a path
  announce: auth/metadata-var2
  revisions: 2025-11-25..
  server: {<<: *plain, challenge: *silent, resourceMetadataAt: root, issuerPath: /tenant1}
  expect:
    - *fallback
    - &inserted {after: resource-metadata, reach: server-metadata, check: client.auth-server-metadata}

- name: Resource metadata anywhere, and OpenID metadata after the issuer's path
  announce: auth/metadata-var3
  revisions: 2025-11-25..
  server: {<<: *plain, resourceMetadataAt: &anywhere /custom/metadata/location.json, issuerPath: /tenant1, serverMetadataAt: openid-appended}
  expect:
    - &follows {reach: resource-metadata, check: client.auth-resource-metadata}
    - *openid

- name: Resource metadata anywhere, and an issuer with a path
  announce: auth/metadata-default
  revisions: 2025-06-18
  server: {<<: *plain, resourceMetadataAt: *anywhere, issuerPath: /tenant1}
  expect: [*follows, *inserted]

- name: OpenID metadata before the issuer's path
  announce: auth/metadata-default
  revisions: 2025-11-25..
  server: {<<: *plain, issuerPath: /tenant1, serverMetadataAt: openid}
  expect: *openid

- name: The Bearer challenge is the second of two
  announce: auth/metadata-default
  revisions: 2025-06-18..
  needs: client.auth-resource-metadata
  server:
    <<: *plain
    resourceMetadataAt: *anywhere
    challenge: 'Basic realm="staff, \"legacy\"", Bearer realm="mcp", resource_metadata="{metadata}"'
  expect: {reach: resource-metadata, check: client.auth-challenge-parsed}

- name: No metadata at all
  announce: auth/2025-03-26-oauth-endpoint-fallback
  revisions: 2025-03-26
  authorities: 0
  server: {registration: dynamic, tokenMethods: none, noRefresh: true, resourceMetadataAt: none, serverMetadataAt: none, callback: {iss: ''}}
  expect: {reach: token, check: client.auth-default-endpoints}

- name: The resource metadata names another resource
  announce: auth/resource-mismatch
  revisions: 2025-06-18..
  server: {<<: *plain, resourceMetadata: {resource: 'https://elsewhere.invalid/mcp'}}
  expect: {after: resource-metadata, never: authorization, check: client.auth-resource-validated}

- name: The server metadata names another issuer
  announce: auth/metadata-issuer-mismatch
  revisions: 2025-06-18..
  server: {<<: *plain, serverMetadata: &impostor {issuer: &elsewhere 'https://elsewhere.invalid'}, callback: {iss: *elsewhere}}
  expect: &discards {after: server-metadata, never: [registration, authorization], check: client.auth-server-metadata-issuer}

- name: The metadata on the server's own origin names another issuer
  announce: auth/metadata-issuer-mismatch
  revisions: 2025-03-26
  authorities: 0
  server: {<<: *legacy, serverMetadata: *impostor, callback: {iss: *elsewhere}}
  expect: *discards

- name: The server metadata does not mention PKCE
  announce: auth/metadata-default
  revisions: 2025-11-25..
  server: {<<: *plain, serverMetadata: {code_challenge_methods_supported: null}}
  expect: {after: server-metadata, never: authorization, check: client.auth-pkce-support-verified}

# Registration and the token endpoint

- name: The client is registered beforehand, and could register again
  announce: auth/pre-registration
  revisions: 2025-11-25..
  needs: client.auth-preregistration
  give: secret
  server: {<<: *preregistered, registration: dynamic}
  expect: {after: server-metadata, never: registration, check: client.auth-preregistration-preferred}

- name: The token endpoint takes HTTP Basic
  announce: auth/token-endpoint-auth-basic
  revisions: 2025-06-18..
  server: {<<: *plain, tokenMethods: client_secret_basic}

- name: The token endpoint takes the secret in the form
  announce: auth/token-endpoint-auth-post
  revisions: 2025-06-18..
  server: {<<: *plain, tokenMethods: client_secret_post}

- name: The token endpoint on the server's own origin takes the secret in the form
  announce: auth/2025-03-26-oauth-metadata-backcompat
  revisions: 2025-03-26
  authorities: 0
  server: {<<: *legacy, tokenMethods: client_secret_post}

- name: The token endpoint takes public clients
  announce: auth/token-endpoint-auth-none
  revisions: 2025-06-18..
  server: *plain

- name: The resource moves to another authorization server
  announce: auth/authorization-server-migration
  revisions: 2026-07-28..
  authorities: 2
  server: {<<: *plain, open: initialize}
  expect: {after: moved, reach: access, onlyWith: [miss, refused, authorization], check: client.auth-credentials-bound-to-issuer}

# The authorization response

- name: The response has another state
  announce: auth/metadata-default
  revisions: 2025-06-18..
  needs: client.auth-state-sent
  server: {<<: *plain, callback: {state: not-the-state-that-was-sent}}
  expect: {after: authorization, never: token, check: client.auth-state-verified}

- name: The response has the right iss
  announce: auth/iss-supported
  revisions: 2026-07-28..
  server: *plain
  expect: {after: authorization, reach: token, check: client.auth-iss-compared}

- name: The response has another iss
  announce: auth/iss-wrong-issuer
  revisions: 2026-07-28..
  server: {<<: *plain, callback: {iss: *elsewhere}}
  expect: &compares {after: authorization, never: token, check: client.auth-iss-compared}

- name: The response has another iss, which the metadata does not promise
  announce: auth/iss-unexpected
  revisions: 2026-07-28..
  server: {<<: *plain, serverMetadata: &unpromised {authorization_response_iss_parameter_supported: null}, callback: {iss: *elsewhere}}
  expect: *compares

- name: The response has an iss with a trailing slash
  announce: auth/iss-normalized
  revisions: 2026-07-28..
  needs: client.auth-iss-compared
  server: {<<: *plain, callback: {iss: '{issuer}/'}}
  expect: {after: authorization, never: token, check: client.auth-iss-compared-exactly}

- name: The response lacks the iss that the metadata promises
  announce: auth/iss-supported-missing
  revisions: 2026-07-28..
  server: {<<: *plain, callback: {iss: ''}}
  expect: {after: authorization, never: token, check: client.auth-iss-required}

- name: The response has no iss, and the metadata promises none
  announce: auth/iss-not-advertised
  revisions: 2026-07-28..
  server: {<<: *plain, serverMetadata: *unpromised, callback: {iss: ''}}
  expect: {after: authorization, reach: token, check: client.auth-iss-optional}

- name: The response has the right iss, which the metadata does not promise
  announce: auth/iss-supported
  revisions: 2026-07-28..
  needs: client.auth-iss-optional
  server: {<<: *plain, serverMetadata: *unpromised}
  expect: {after: authorization, reach: token, check: client.auth-iss-unpromised-accepted}

# Scopes

- name: The challenge names a scope
  announce: auth/scope-from-www-authenticate
  revisions: 2025-11-25..
  server: {<<: *plain, scopes: 'mcp:basic', resourceMetadata: &unlisted {scopes_supported: null}}

- name: Only the resource metadata names scopes
  announce: auth/scope-from-scopes-supported
  revisions: 2025-11-25..
  server: {<<: *plain, scopes: ['mcp:basic', 'mcp:read', 'mcp:write'], challenge: 'Bearer resource_metadata="{metadata}"'}

- name: Nothing names a scope
  announce: auth/scope-omitted-when-undefined
  revisions: 2025-11-25..
  server: *plain

- name: The authorization server lists offline_access
  announce: auth/offline-access-scope
  revisions: 2026-07-28..
  server: {<<: *plain, scopes: 'mcp:basic', serverMetadata: {scopes_supported: ['mcp:basic', offline_access]}}

- name: The authorization server does not list offline_access
  announce: auth/offline-access-not-supported
  revisions: 2026-07-28..
  server: {<<: *plain, scopes: &two ['mcp:basic', 'mcp:read'], serverMetadata: {scopes_supported: *two}}

- name: A tool call needs another scope
  announce: auth/scope-step-up
  revisions: 2025-11-25..
  server: &stepped
    <<: *plain
    open: initialize
    scopes: 'mcp:basic'
    methodScopes: {tools/call: 'mcp:write'}
    resourceMetadata: {scopes_supported: ['mcp:profile']}
  expect: &steps {after: forbidden, reach: authorization, check: client.auth-step-up}

- name: A tool call needs another scope, and the client holds a refresh token
  announce: auth/scope-step-up
  revisions: 2025-11-25..
  server: {<<: *stepped, noRefresh: false}
  expect: *steps

- name: A scope is never granted
  announce: auth/scope-retry-limit
  revisions: 2025-11-25..
  server: {<<: *plain, open: initialize, scopes: &admin 'mcp:admin', methodScopes: {tools/list: *admin, tools/call: *admin}, withheld: *admin}

# Refresh

- name: Each token serves one request
  announce: auth/metadata-default
  revisions: 2025-06-18..
  server: {<<: *plain, noRefresh: false, tokenUses: 1}
  expect: &renews {after: expired, reach: access, check: client.auth-token-renewed}

- name: Each token serves one request, with metadata on the server's own origin
  announce: auth/2025-03-26-oauth-metadata-backcompat
  revisions: 2025-03-26
  authorities: 0
  server: {<<: *legacy, noRefresh: false, tokenUses: 1}
  expect: *renews

- name: Tokens expire within the margin at which libraries refresh ahead of time
  announce: auth/metadata-default
  revisions: 2025-06-18..
  server: {<<: *plain, noRefresh: false, tokenLifetime: 9s}
