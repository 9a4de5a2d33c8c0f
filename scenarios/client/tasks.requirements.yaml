# A client as the receiver of tasks, and last as their requestor. The tasks extension has no client that receives.
- id: client.task-shape
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: Each task has a taskId, a status, a ttl, and createdAt and lastUpdatedAt as ISO 8601 times.
  fix: Give all five wherever a task is shown. The ttl is null for a task that is kept for ever.
  spec: basic/utilities/tasks#ttl-and-resource-management
  untested: the client made no task

- id: client.task-id-unique
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: No two tasks have the same id.
  fix: Make a new random id for each task.
  spec: basic/utilities/tasks#task-id-requirements
  untested: the client made no task

- id: client.task-terminal-is-final
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: A task that is completed, failed or cancelled stays so.
  fix: Ignore a change of status once the task has ended.
  spec: basic/utilities/tasks#task-status-lifecycle
  untested: no task ran to its end

- id: client.task-failure-explained
  level: {2025-11-25: SHOULD}
  capability: tasks.requests
  rule: tasks/get gives a failed task a statusMessage.
  fix: Say in statusMessage what went wrong.
  spec: basic/utilities/tasks#task-execution-errors
  unneeded: no task failed

- id: client.task-unknown-refused
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: An unknown taskId, or an invalid cursor of tasks/list, gets error -32602.
  fix: Return -32602 when the store has no such task or page.
  spec: basic/utilities/tasks#protocol-errors
  untested: the client did not stay to be asked

- id: client.task-undeclared-ignored
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: A request of a type that is not declared in tasks.requests is served as usual, even if it asks for a task.
  fix: Ignore params.task in those requests.
  spec: basic/utilities/tasks#task-support-and-handling
  untested: the client did not stay to be asked

- id: client.task-created
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: A request that asks for a task, of a type that the client declared, is answered with the task.
  fix: 'Return {"task": {...}} at once, and keep the result for tasks/result.'
  spec: basic/utilities/tasks#result-retrieval
  untested: the client made no task

- id: client.task-retrievable
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: tasks/get gives a task from the moment that it is handed back.
  fix: Store the task before answering the request.
  spec: basic/utilities/tasks#getting-tasks
  untested: the client made no task

- id: client.task-result-blocks
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: tasks/result is not answered until the task has ended.
  fix: Hold the request while the task is working or input_required.
  spec: basic/utilities/tasks#result-retrieval
  untested: no task ran to its end

- id: client.task-result-final
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: For a completed task, tasks/result gives what the request would have given.
  fix: Keep the sampling or elicitation result with the task until its ttl is over.
  spec: basic/utilities/tasks#result-retrieval
  untested: no task ran to its end

- id: client.task-id-from-params
  level: {2025-11-25: MUST}
  capability: tasks.requests
  rule: The taskId in params says which task is meant, whatever related-task metadata says.
  fix: Ignore io.modelcontextprotocol/related-task in tasks/get, tasks/result and tasks/cancel.
  spec: basic/utilities/tasks#associating-task-related-messages
  untested: the client made no task

- id: client.task-listed
  level: {2025-11-25: MUST}
  capability: tasks.list
  rule: A task that tasks/get gives is on a page of tasks/list.
  fix: List all of the server's tasks, with a nextCursor while there are more.
  spec: basic/utilities/tasks#task-listing
  untested: the client made no task

- id: client.task-cancel-honoured
  level: {2025-11-25: MUST}
  capability: tasks.cancel
  rule: tasks/cancel of a running task gives it back as cancelled.
  fix: Store the status cancelled before answering.
  spec: basic/utilities/tasks#task-cancellation
  untested: no task ran long enough to be cancelled

- id: client.task-cancel-after-end
  level: {2025-11-25: MUST}
  capability: tasks.cancel
  rule: tasks/cancel of a task that has ended gets error -32602.
  fix: Leave the task as it is, and return -32602.
  spec: basic/utilities/tasks#task-cancellation
  untested: no task ran to its end

- id: client.task-polled
  level: {2025-11-25: MUST}
  rule: A client that asks for a task follows it without counting on notifications/tasks/status.
  fix: Poll with tasks/get, or wait in tasks/result. A server need not announce a change of status.
  spec: basic/utilities/tasks#task-notifications
  unneeded: the client asked for no task
