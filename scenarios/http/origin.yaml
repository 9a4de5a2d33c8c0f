name: A local server refuses other sites
when: {transport: [http, sse], has: target.loopback}
steps:
  - call: {method: "${harmless}"}
    when: {revision: "..2025-06-18", transport: http}
    headers: &foreign {Origin: "http://elsewhere.example"}
    check:
      http.origin-validated: &refused {$http: {status: {$min: 400}}}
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
  - call: {method: "${harmless}"}
    needs: http.origin-validated
    headers: {Origin: "http://elsewhere.example", Host: elsewhere.example}
    check:
      http.rebinding-refused: *refused
---
name: A local server accepts its own origin
when: {transport: [http, sse], has: target.loopback}
steps:
  - do: send-own-origin
