- id: tasks.result-shape
  level: {2025-11-25: MUST}
  capability: tasks
  rule: Each task in a result has a taskId, a status, createdAt, lastUpdatedAt and a ttl.
  fix: Give all five wherever a task is returned. ttl is null for a task that is kept for ever.
  spec: basic/utilities/tasks#task
  untested: no task was created or listed
