- id: cancellation.call-stops
  level: {handshake: SHOULD}
  rule: A cancelled call stops, and gets no more progress and no response.
  fix: Pass the cancellation to the handler, and drop whatever it still sends. Do not answer with an error either.
  spec: basic/utilities/cancellation#behavior-requirements
  capability: tools
  untested: it needs a tool that runs long enough to cancel
  enable: --fixtures

- id: cancellation.nothing-further
  level: {stateless: MUST}
  rule: No further message is sent for a cancelled request.
  fix: Pass the cancellation to the handler, and drop its progress and its response.
  spec: basic/transports/stdio#cancellation
  transports: [stdio]
  capability: tools
  untested: it needs a tool that runs long enough to cancel
  enable: --fixtures
