- id: lifecycle.initialize-answered
  level: {handshake: MUST}
  rule: The server answers initialize with its version, capabilities and name.
  fix: >-
    Handle "initialize" before anything else, end the answer with a newline on stdio, and flush it.
    Put slow start-up work after the answer.
  spec: basic/lifecycle#initialization

- id: lifecycle.version-supported
  level: {handshake: MUST}
  rule: The version in the answer to initialize is the one asked for if the server supports it, and otherwise another that it supports.
  fix: >-
    Keep a list of the protocol revisions that you implement, such as "2025-11-25". Answer with the client's if it is
    in the list, and with your newest if not. The server's own version belongs in serverInfo.
  spec: basic/lifecycle#version-negotiation

- id: lifecycle.newest-version-offered
  level: {handshake: SHOULD}
  rule: A client that asks for an unsupported version is offered the server's newest.
  fix: Fall back to the newest revision that you implement, not to a fixed older one.
  spec: basic/lifecycle#version-negotiation
  unneeded: the server offered no other version in place of an unknown one
