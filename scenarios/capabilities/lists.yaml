name: The lists that are served are those that are declared
steps:
  - do: lists-match-capabilities
