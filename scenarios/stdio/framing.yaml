name: Two frames in one write are both answered
when: {transport: stdio}
connection: alone
steps:
  - do: two-frames-in-one-write
---
name: One frame in two writes is answered
when: {transport: stdio}
connection: alone
steps:
  # The split is inside the first character of the id, so that decoding each read alone shows too.
  - call: {id: 世界, method: "${harmless}"}
    split: 24
    check:
      stdio.frame-in-two-writes: {result: {$absent: false}}
---
name: A long line is answered
when: {transport: stdio}
connection: alone
steps:
  - do: long-line
---
name: The server exits when its input closes
when: {transport: stdio, revision: stateless}
connection: alone
steps:
  - close: input
    timeout: 5s
    check: stdio.exits-on-eof
