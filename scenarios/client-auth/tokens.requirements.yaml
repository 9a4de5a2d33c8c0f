- id: client.auth-token-endpoint-method
  level: {2025-03-26..: MUST}
  rule: At the token endpoint, the client authenticates in the one way for which it is registered.
  fix: Use the token_endpoint_auth_method of the registration response, or else one that the server's metadata lists.
  spec: https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-2.4
  transports: [http]
  untested: &unreached the client did not get that far in signing in

- id: client.auth-bearer-header
  level: {2025-03-26..: MUST}
  rule: 'Once it has a token, the client sends it as Authorization: Bearer with every HTTP request.'
  fix: Add the header in one place, for GET and DELETE as well as POST.
  spec: basic/authorization#token-requirements
  transports: [http]
  untested: *unreached

- id: client.auth-no-token-in-query
  level: {2025-03-26..: MUST}
  rule: The client never puts an access token in the query string.
  fix: Send the token in the Authorization header only.
  spec: basic/authorization#token-requirements
  transports: [http]
  untested: *unreached

- id: client.auth-token-from-issuer
  level: {2025-06-18..: MUST}
  rule: The client sends the server only access tokens that the server's authorization server issued.
  fix: Send the access_token of the token response, and keep tokens apart by server.
  spec: basic/authorization#token-handling
  transports: [http]
  untested: *unreached

- id: client.auth-token-renewed
  level: {2025-03-26..: ADVICE}
  rule: When its token stops working, the client gets another.
  fix: On a 401, use the refresh token or sign in again, and then repeat the request.
  spec: basic/authorization#token-handling
  transports: [http]
  untested: *unreached

- id: client.auth-refresh-token-optional
  level: {stateless: MUST}
  rule: The client does not count on being given a refresh token.
  fix: Treat refresh_token in a token response as optional, and sign in again when there is none.
  spec: basic/authorization#refresh-tokens
  transports: [http]
  untested: *unreached

- id: client.auth-refresh-token-replaced
  level: {2025-03-26..: MUST}
  rule: When a refresh gives a new refresh token, the client drops the old one.
  fix: Store the refresh_token of each token response. Servers that rotate them revoke the grant when an old one comes back.
  spec: https://datatracker.ietf.org/doc/html/draft-ietf-oauth-v2-1-13#section-4.3.2
  transports: [http]
  unneeded: the client did not refresh twice

- id: client.auth-client-credentials
  level: {2025-11-25..: MUST}
  rule: With the client credentials grant, the client authenticates with its credentials in a way that the server lists.
  fix: Send the id and secret by HTTP Basic, or a signed assertion, as token_endpoint_auth_methods_supported says.
  spec: https://modelcontextprotocol.io/extensions/auth/oauth-client-credentials#client-secrets
  transports: [http]
  unneeded: the client does not use the client credentials grant
  extension: io.modelcontextprotocol/oauth-client-credentials

- id: client.auth-client-assertion
  level: {2025-11-25..: MUST}
  rule: A client assertion is a signed JWT with the client as iss and sub, the authorization server as aud, and an expiry.
  fix: Sign with the registered key, set aud to the issuer, and send client_assertion_type urn:ietf:params:oauth:client-assertion-type:jwt-bearer.
  spec: https://www.rfc-editor.org/rfc/rfc7523#section-3
  transports: [http]
  unneeded: the client does not authenticate with private_key_jwt
  extension: io.modelcontextprotocol/oauth-client-credentials
