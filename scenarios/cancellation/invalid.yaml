name: Cancellations that come too late or name nothing are ignored
connection: alone
steps:
  - call: {id: finished-request, method: "${harmless}"}
    as: finished
  - each:
      - {name: a-finished-request, params: {requestId: "${finished.$request.id}", reason: too late}}
      - {name: an-unknown-request, params: {requestId: never-sent}}
      - {name: no-request, params: {}}
    steps:
      - send: {method: notifications/cancelled, params: "${item.params}"}
      - call: {id: "after-${item.name}", method: "${harmless}"}
        check:
          cancellation.invalid-ignored: {result: {$absent: false}}
