- id: resources.listed-are-readable
  level: ADVICE
  capability: resources
  rule: A resource that is listed can be read.
  fix: Make resources/read accept each URI exactly as resources/list gives it.
  spec: server/resources#reading-resources
  unneeded: the server lists no resource that is safe to read

- id: resources.not-found
  level: {handshake: SHOULD, stateless: MUST}
  capability: resources
  rule: Reading a resource that does not exist gives error -32002, or from 2026-07-28 error -32602.
  fix: Return the code of the revision in use, with the URI in error.data. Never return empty contents for it.
  spec: server/resources#error-handling

- id: resources.templates-served
  level: ADVICE
  capability: resources
  rule: A server that declares resources answers resources/templates/list.
  fix: 'Answer {"resourceTemplates": []} if there are none. Hosts ask for templates whenever resources are declared.'
  spec: server/resources#resource-templates

- id: resources.templates-listed-apart
  level: ADVICE
  capability: resources
  rule: Templates are returned from resources/templates/list, not from resources/list.
  fix: Move resourceTemplates to a handler for resources/templates/list. Clients do not look for them anywhere else.
  spec: server/resources#resource-templates

- id: resources.subscribe-served
  level: {handshake: ADVICE}
  capability: resources.subscribe
  rule: A server that declares resources.subscribe serves resources/subscribe and resources/unsubscribe.
  fix: Implement both methods, or stop declaring subscribe.
  spec: server/resources#subscriptions
  untested: the server lists no resource to subscribe to
