# Tasks as 2025-11-25 has them. No id here can be that of anybody's task.
- name: Tools that support tasks have the capability behind them
  when: {revision: 2025-11-25}
  steps:
    - do: find-task-capability

- name: An unknown task is refused
  when: {revision: 2025-11-25, capability: tasks}
  steps:
    - each: [tasks/get, tasks/result]
      steps:
        - call: {method: "${item}", params: &unknown {taskId: mcp-conform-no-such-task}}
          subject: ${item}
          check: &refused {tasks.unknown-id-refused: {error: {code: -32602}}}
    - call: {method: tasks/cancel, params: *unknown}
      when: {capability: tasks.cancel}
      subject: tasks/cancel
      check: *refused

- name: Tasks are listed
  when: {revision: 2025-11-25, capability: tasks.list}
  steps:
    - call: {method: tasks/list, params: {}}
      check: {tasks.list-served: {result: {}}}
    - call: {method: tasks/list, params: {cursor: mcp-conform-no-such-cursor}}
      needs: [tasks.list-served]
      check: {tasks.list-cursor-refused: {error: {code: -32602}}}

- name: A request that cannot be a task is served as usual
  when: {revision: 2025-11-25, capability: tasks}
  steps:
    - call: {method: "${harmless}"}
      assume: {result: {}}
    - send: {method: "${harmless}", params: {task: {ttl: 60000}}}
      check: {tasks.undeclared-ignored: {result: {task: {$absent: true}}}}

- name: Safe tools run as tasks
  when: {revision: 2025-11-25, capability: tasks.requests.tools.call}
  connection: alone
  steps:
    - do: run-tasks

- name: The tools that the user opted in to run as tasks
  when: {revision: 2025-11-25, capability: tasks.requests.tools.call, has: target.optedIn}
  serial: true
  steps:
    - do: run-tasks
      with: opted-in

- name: The user's task tool runs as a task
  when: {revision: 2025-11-25, capability: tasks.requests.tools.call, has: fixtures.task}
  steps:
    - do: run-tasks
      with: fixture
