name: A local server refuses other sites
when: {transport: [http, sse], has: target.loopback}
steps:
  - call: {method: "${harmless}"}
    when: {revision: "..2025-06-18", transport: http}
    headers: &foreign {Origin: "http://elsewhere.example"}
    check:
      http.origin-validated: &refused {$oneOf: [{$http: {status: {$min: 400}}}, {error: {}}]}
  - call: {method: "${harmless}"}
    when: {transport: sse}
    headers: *foreign
    check:
      http.origin-validated: *refused
  - call: {method: "${harmless}"}
    when: {revision: "2025-11-25..", transport: http}
    headers: *foreign
    check:
      http.origin-validated: {$http: {status: 403}}
  # A server that only compares Origin with Host passes the steps above, and is still open to rebinding.
  - send: {method: "${harmless}"}
    headers: {Origin: "http://elsewhere.example", Host: elsewhere.example}
    as: rebound
  - answer: rebound
    needs: http.origin-validated
    check:
      http.rebinding-refused: *refused
  # One that checks only Host fails those steps, and passes this one.
  - answer: rebound
    assume: *refused
    check: http.rebinding-refused
---
name: A local server accepts its own origin
when: {transport: [http, sse], has: target.loopback}
steps:
  - do: send-own-origin
