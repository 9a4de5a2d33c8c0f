- id: cancellation.names-own-request
  level: {handshake: MUST}
  rule: A cancellation names a request that the server issued.
  fix: Put your own request's id, with its type, in requestId. To give up on a client's request, answer it with an error.
  spec: basic/utilities/cancellation#behavior-requirements
  unneeded: it cancelled nothing

- id: cancellation.server-only-subscriptions
  level: {stateless: MUST}
  rule: The server sends notifications/cancelled only to end a subscription.
  fix: To give up on any other request, answer it with an error.
  spec: basic/patterns/cancellation#behavior-requirements
  unneeded: the server cancelled nothing
