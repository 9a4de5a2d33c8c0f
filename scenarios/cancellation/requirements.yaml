- id: cancellation.invalid-ignored
  level: SHOULD
  rule: A cancellation that is malformed, or names an unknown or finished request, is ignored.
  fix: Do nothing when the id is not in flight. A cancellation often crosses its request's answer.
  spec: {handshake: "basic/utilities/cancellation#error-handling", stateless: "basic/patterns/cancellation#error-handling"}
