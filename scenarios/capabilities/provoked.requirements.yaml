- id: capabilities.missing-reported
  level: {stateless: MUST}
  rule: A request that needs a capability which the client did not declare gets error -32021.
  fix: Give that error, with data.requiredCapabilities, in place of an isError result or another code.
  spec: basic#_meta
  capability: tools
  untested: it needs a tool that samples, elicits or lists roots
  enable: --fixtures
