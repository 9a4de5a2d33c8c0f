- id: stateless.discover-result-shape
  level: {stateless: MUST}
  rule: The result of server/discover has supportedVersions and capabilities.
  fix: Return the versions as a list of strings, and an object for each capability.
  spec: server/discover#discoverresult
