- id: subscriptions.listen-served
  level: {stateless: MUST}
  rule: A server that declares listChanged or subscribe acknowledges subscriptions/listen.
  fix: Send notifications/subscriptions/acknowledged at once and keep the request open, or stop declaring those capabilities.
  spec: basic/patterns/subscriptions#acknowledgment
  unneeded: &silent the server declares no change notifications

- id: subscriptions.acknowledges-subset
  level: {stateless: ADVICE}
  rule: The acknowledgment names only notifications that the client asked for.
  fix: Acknowledge the part of the request's filter that you support, not all that you could send.
  spec: basic/patterns/subscriptions#acknowledgment
  unneeded: *silent

- id: subscriptions.concurrent
  level: {stateless: SHOULD}
  rule: While a subscription is open, the server still serves other requests and subscriptions.
  fix: Keep each subscription under its request's id, and do not block the read loop on it.
  spec: basic#statelessness
  unneeded: *silent
