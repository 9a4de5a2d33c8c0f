- id: ping.answered
  level: {handshake: MUST}
  rule: A ping is answered with a result.
  fix: Answer "ping" with an empty result, {}. Hosts drop a server that fails their health check.
  spec: basic/utilities/ping#behavior-requirements
