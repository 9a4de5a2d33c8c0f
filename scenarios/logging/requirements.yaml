- id: logging.levels-accepted
  level: ADVICE
  capability: logging
  rule: A server that declares logging accepts each of the eight log levels.
  fix: >-
    Accept debug, info, notice, warning, error, critical, alert and emergency: in logging/setLevel, or from 2026-07-28
    in a request's _meta. Some hosts set a level as they connect, and give up on an error.
  spec: server/utilities/logging#log-levels

- id: logging.invalid-level
  level: SHOULD
  capability: logging
  rule: A log level that does not exist gives error -32602.
  fix: Check the level against the eight names, and return -32602 for any other.
  spec: server/utilities/logging#error-handling

- id: logging.no-secrets
  level: MUST
  rule: Log messages hold no token, password or API key that the server was given.
  fix: Leave credentials out of notifications/message, or mask them. Hosts show and store what it says.
  spec: server/utilities/logging#security
  unneeded: the server was given no secret, or sent no log message
