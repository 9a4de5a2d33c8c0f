- id: tools.list-result-shape
  level: MUST
  capability: tools
  rule: The result of tools/list is a list of tools, each with a name and an inputSchema of type object.
  fix: "Give a tool with no arguments {\"type\": \"object\"}, and send [] for no tools. Leave out optional members rather than setting them to null."
  spec: server/tools#listing-tools

- id: tools.call-result-shape
  level: MUST
  capability: tools
  rule: The result of tools/call has a content list, whose blocks are of the revision's types.
  fix: "Return {\"content\": [{\"type\": \"text\", \"text\": \"...\"}]}, with binary data in plain Base64, and no block type that is newer than the revision in use."
  spec: server/tools#tool-result
  untested: no tool was called
  enable: --call
