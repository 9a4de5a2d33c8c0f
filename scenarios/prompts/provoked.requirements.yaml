- id: prompts.change-announced
  level: SHOULD
  rule: A server that declares prompts.listChanged announces a change to its prompts.
  fix: Send notifications/prompts/list_changed to each session, or from 2026-07-28 on each subscription that asked for it.
  spec: server/prompts#list-changed-notification
  capability: prompts.listChanged
  untested: it needs a tool that changes that list
  enable: --fixtures
