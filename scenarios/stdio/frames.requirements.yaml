- id: stdio.stdout-only-messages
  level: MUST
  transports: [stdio]
  rule: The server writes nothing but MCP messages to stdout.
  fix: Send banners, prints and logs to stderr. Check libraries and child processes too.
  spec: {handshake: "basic/transports#stdio", stateless: basic/transports/stdio}

- id: stdio.newline-delimited
  roles: [server, client]
  level: MUST
  transports: [stdio]
  rule: Each message is one line, ended by a newline.
  fix: Write compact JSON and then "\n". Do not indent it, and do not send Content-Length headers.
  spec: {handshake: "basic/transports#stdio", stateless: basic/transports/stdio}
