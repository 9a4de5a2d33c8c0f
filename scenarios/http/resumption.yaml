name: A stream that the server closes is resumed
when: {transport: http, revision: 2025-11-25, has: official.test_reconnection}
steps:
  - do: poll-closed-stream
---
name: A resumed stream replays only its own messages
when: {transport: http, revision: 2025-03-26..2025-11-25}
connection: alone
steps:
  - do: resume-finished-stream
