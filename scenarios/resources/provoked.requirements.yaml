- id: resources.change-announced
  level: SHOULD
  rule: A server that declares resources.listChanged announces a change to its resources.
  fix: Send notifications/resources/list_changed to each session, or from 2026-07-28 on each subscription that asked for it.
  spec: server/resources#list-changed-notification
  capability: resources.listChanged
  untested: it needs a tool that changes that list
  enable: --fixtures

- id: resources.update-announced
  level: ADVICE
  rule: A subscriber is told when its resource is updated.
  fix: Send notifications/resources/updated, with the URI, to each subscriber.
  spec: server/resources#subscriptions
  capability: resources.subscribe
  untested: it needs a tool that updates a resource
  enable: --fixtures

- id: resources.unsubscribe-respected
  level: {handshake: ADVICE}
  rule: No update is sent after resources/unsubscribe.
  fix: Keep each session's subscriptions, and send updates only for those.
  spec: server/resources#subscriptions
  capability: resources.subscribe
  untested: it needs a tool that updates a resource
  enable: --fixtures
