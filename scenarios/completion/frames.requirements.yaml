- id: completion.result-shape
  level: MUST
  rule: The result of completion/complete has at most 100 values, all strings.
  fix: "Return {\"completion\": {\"values\": [...]}}, with [] for none. Past 100, cut the list and set hasMore."
  spec: server/utilities/completion#completion-results
  unneeded: the server completed nothing
