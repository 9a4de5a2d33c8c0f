- id: capabilities.declared-are-served
  level: {handshake: ADVICE, stateless: MUST}
  rule: A server that declares tools, resources or prompts answers the request to list them.
  fix: Implement the list method, with an empty list if need be, or stop declaring the capability.
  spec: {handshake: "basic/lifecycle#capability-negotiation", stateless: "server/tools#capabilities"}
  unneeded: the server declares no tools, resources or prompts

- id: capabilities.served-are-declared
  level: MUST
  rule: A server that has tools, resources, prompts or completions declares that capability.
  fix: 'Add it to the capabilities that the server announces, as in {"tools": {}}. Hosts do not ask for what is not declared.'
  spec: server/tools#capabilities

- id: capabilities.lists-unaffected
  level: {stateless: MUST}
  transports: [stdio]
  rule: A list does not change as a side effect of the other requests on its connection.
  fix: Work out each list from the request alone. Do not add or hide items because of what came before it.
  spec: server/tools#capabilities
  unneeded: the server lists nothing
