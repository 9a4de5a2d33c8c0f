- id: ping.result-empty
  roles: [server, client]
  level: {handshake: MUST}
  rule: The result of a ping is empty.
  fix: Answer with {}. Strict SDKs refuse any other member but _meta.
  spec: basic/utilities/ping#behavior-requirements
  untested: no ping got a result
