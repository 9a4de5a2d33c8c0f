- id: elicitation.refusal-handled
  level: {2025-06-18..2025-11-25: ADVICE, stateless: MUST}
  rule: A call is still answered when its elicitation is declined, cancelled or fails.
  fix: Check the action before you read the content, and finish the call with a result or an error.
  spec: {2025-06-18..2025-11-25: "client/elicitation#response-actions", stateless: "client/elicitation#error-handling"}
  capability: tools
  untested: it needs a tool that asks the user for input
  enable: --fixtures
