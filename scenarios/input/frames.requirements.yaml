- id: input.result-shape
  level: {stateless: MUST}
  rule: An input_required result has a requestState, or inputRequests that are valid elicitation, sampling or roots requests, or both.
  fix: "Give inputRequests as an object of {\"method\": ..., \"params\": ...} under distinct keys, and requestState as a string."
  spec: basic/patterns/mrtr#server-requirements-basic-workflow
  unneeded: the server never answered with input_required

- id: input.only-on-supported-methods
  level: {stateless: MUST}
  rule: Only tools/call, prompts/get and resources/read are answered with input_required.
  fix: Answer every other request with a complete result or an error.
  spec: basic/patterns/mrtr#supported-requests
  unneeded: the server never answered with input_required
