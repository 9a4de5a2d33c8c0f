name: A request needs its session id
when: {transport: http, revision: handshake, has: target.session}
steps:
  - call: {method: "${harmless}"}
    headers: {Mcp-Session-Id: null}
    assume: {$not: {result: {$absent: false}}}
    otherwise: {skip: the server does not require a session id}
    check:
      http.session-required: {$http: {status: 400}}
---
name: A session can be ended
when: {transport: http, revision: handshake, has: target.session}
connection: fresh
steps:
  - do: end-session
