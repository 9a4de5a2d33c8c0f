# What clients are known to lose or alter.
- name: a schema that asks for numbers
  pack: json
  checks:
    - check: client.argument-types-kept
      given: {params: {name: add_numbers, arguments: {a: {$oneOf: [{$type: number}, &quoted {$regex: '^-?[0-9.]+$'}]}}}}
      never: {params: {name: add_numbers, arguments: {a: *quoted}}}
      message: the client sent a number as a string

- name: error -32601 with status 200 from a server of the handshake era
  when: {revision: stateless, transport: http}
  mock:
    revisions: [handshake]
    fault: [{on: &first {request: {method: {$not: initialize}}, once: true}, error: {code: -32601, message: Method not found}, status: 200, split: 2}]
  checks:
    - check: client.http-era-fallback
      given: {error: {}}
      then: [{method: initialize}]
      control: {revisions: [handshake], fault: [{on: *first, error: {code: -32000, message: No session}, status: 400}]}
      message: the client did not fall back to initialize, as it does after a 400
