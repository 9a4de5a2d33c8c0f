- id: tools.change-announced
  level: SHOULD
  rule: A server that declares tools.listChanged announces a change to its tools.
  fix: Send notifications/tools/list_changed to each session, or from 2026-07-28 on each subscription that asked for it.
  spec: server/tools#list-changed-notification
  capability: tools.listChanged
  untested: it needs a tool that changes that list
  enable: --fixtures
