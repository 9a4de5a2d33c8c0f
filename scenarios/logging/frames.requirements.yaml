- id: logging.capability-declared
  level: MUST
  rule: A server that sends log messages declares the logging capability.
  fix: "Add \"logging\": {} to the capabilities, or log to stderr."
  spec: server/utilities/logging#capabilities
  unneeded: the server sent no log message

- id: logging.level-respected
  level: ADVICE
  rule: No log message is below the level that the client asked for.
  fix: Compare each message with that level, in the order from debug to emergency, and drop the lower ones.
  spec: {handshake: "server/utilities/logging#setting-log-level", stateless: "server/utilities/logging#per-request-log-level"}
  unneeded: no log message came under a level

- id: logging.only-when-requested
  level: {stateless: MUST}
  rule: Log messages are sent only for a request that has a logLevel, on its stream and before its response.
  fix: Check for io.modelcontextprotocol/logLevel in the _meta of each request. Send other logs to stderr.
  spec: server/utilities/logging#per-request-log-level
  unneeded: the server sent no log message
