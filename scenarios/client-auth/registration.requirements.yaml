- id: client.auth-dynamic-registration
  level: {2025-03-26..2025-06-18: SHOULD}
  rule: The client can register itself with an authorization server.
  fix: With no client id for this server, POST the client's metadata to the registration_endpoint.
  spec: basic/authorization#dynamic-client-registration
  transports: [http]
  untested: &unreached the client did not get that far in signing in

- id: client.auth-preregistration
  level: {2025-11-25..: SHOULD}
  rule: Where the authorization server offers no registration, the client uses static credentials, and does not try to register.
  fix: Let users give a client id and secret, and register only where the metadata has a registration_endpoint.
  spec:
    2025-11-25: basic/authorization#client-registration-approaches
    2026-07-28..: basic/authorization/client-registration
  transports: [http]
  untested: *unreached

- id: client.auth-preregistration-preferred
  level: {2025-11-25..: SHOULD}
  rule: A client that holds credentials for an authorization server uses them, and does not register again.
  fix: Prefer given credentials, then a Client ID Metadata Document, then dynamic registration.
  spec:
    2025-11-25: basic/authorization#client-registration-approaches
    2026-07-28..: basic/authorization/client-registration
  transports: [http]
  untested: *unreached

- id: client.auth-metadata-document-used
  level: {2025-11-25..: SHOULD}
  rule: Where the authorization server takes Client ID Metadata Documents, the client uses one.
  fix: Host the client's metadata at an https URL, and send that URL as client_id when client_id_metadata_document_supported is true.
  spec:
    2025-11-25: basic/authorization#client-id-metadata-documents
    2026-07-28..: basic/authorization/client-registration#client-id-metadata-documents
  transports: [http]
  untested: *unreached

- id: client.auth-metadata-document-url
  level: {2025-11-25..: MUST}
  rule: The client id of a Client ID Metadata Document is an https URL with a path.
  fix: Use a URL such as https://example.com/client.json.
  spec:
    2025-11-25: basic/authorization#implementation-requirements
    2026-07-28..: basic/authorization/client-registration#implementation-requirements
  transports: [http]
  unneeded: &undocumented the client uses no Client ID Metadata Document

- id: client.auth-metadata-document-offered
  level: {2025-11-25..: SHOULD}
  rule: The client uses a Client ID Metadata Document only where the authorization server says that it takes them.
  fix: Check client_id_metadata_document_supported first, and fall back to another way of registering.
  spec:
    2025-11-25: basic/authorization#discovery
    2026-07-28..: basic/authorization/client-registration#advertising-cimd-support
  transports: [http]
  unneeded: *undocumented

- id: client.auth-application-type
  level: {2026-07-28..: MUST}
  rule: Dynamic registration gives an application_type.
  fix: Send "native" for a desktop, mobile or command-line client and "web" for a hosted one. OpenID servers assume "web", and refuse localhost redirects.
  spec: basic/authorization/client-registration#application-type-and-redirect-uri-constraints
  transports: [http]
  unneeded: the client does not register dynamically

- id: client.auth-application-type-native
  level: {2026-07-28..: SHOULD}
  rule: A client whose redirect URIs are all on localhost registers as a native application.
  fix: Send application_type "native".
  spec: basic/authorization/client-registration#application-type-and-redirect-uri-constraints
  transports: [http]
  unneeded: the client gives no application_type for redirect URIs on localhost

- id: client.auth-redirect-secure
  level: {2025-03-26..: MUST}
  rule: Each redirect URI is on localhost or uses HTTPS.
  fix: Redirect to http://localhost, http://127.0.0.1 or an https URL.
  spec:
    2025-03-26: basic/authorization#security-considerations
    2025-06-18..2025-11-25: basic/authorization#communication-security
    2026-07-28..: basic/authorization/security-considerations#communication-security
  transports: [http]
  untested: *unreached

- id: client.auth-redirect-registered
  level: {2025-06-18..: MUST}
  rule: An authorization request uses a redirect URI that the client registered.
  fix: Send a redirect_uri that is in the redirect_uris of the registration. Only a loopback port may differ.
  spec:
    2025-06-18..2025-11-25: basic/authorization#open-redirection
    2026-07-28..: basic/authorization/security-considerations#open-redirection
  transports: [http]
  unneeded: the client does not register dynamically

- id: client.auth-refresh-grant-registered
  level: {2026-07-28..: SHOULD}
  rule: A client that wants refresh tokens registers the refresh_token grant.
  fix: Add refresh_token to grant_types in the client metadata. Some servers issue no refresh token otherwise.
  spec: basic/authorization#refresh-tokens
  transports: [http]
  unneeded: the client shows no wish for refresh tokens when it registers dynamically

- id: client.auth-credentials-bound-to-issuer
  level: {2026-07-28..: MUST}
  rule: When the resource moves to another authorization server, the client registers there, and does not send it the old credentials.
  fix: Fetch the resource metadata again after a 401, and keep client ids and tokens by issuer.
  spec: basic/authorization/client-registration#authorization-server-binding
  transports: [http]
  untested: *unreached
