# Lawful ways to say what the plain mock says. The client must carry on as if nothing were different.
- name: an answer in an event stream
  when: {transport: http}
  pack: conversation
  mock: {fault: [{sse: {prime: false}}]}
  checks: [{check: client.http-answer-forms, judge: goes-as-far}]

- name: event lines that end in CRLF
  when: &events {transport: [http, sse]}
  pack: events
  needs: &stream [an answer in an event stream]
  mock: {fault: [{sse: {prime: false, newline: "\r\n"}}]}
  checks: &spelling [{check: client.sse-spellings}]

- name: event fields with no space after the colon
  when: *events
  pack: events
  needs: *stream
  mock: {fault: [{sse: {prime: false, tight: true}}]}
  checks: *spelling

- name: event data over several lines
  when: *events
  pack: events
  needs: *stream
  mock: {fault: [{sse: {prime: false, multiline: true}}]}
  checks: *spelling

- name: comments in an event stream
  when: *events
  pack: events
  needs: *stream
  mock: {fault: [{sse: {prime: false, comment: keep-alive}}]}
  checks: *spelling

- name: events with no type
  when: {transport: http}
  pack: events
  needs: *stream
  mock: {fault: [{sse: {prime: false, event: ""}}]}
  checks: *spelling

- name: an event field that the format does not define
  when: *events
  pack: events
  needs: *stream
  mock: {fault: [{sse: {prime: false, prefix: "example: ignored\n"}}]}
  checks: *spelling

- name: an empty first event
  when: {transport: http, revision: 2025-11-25}
  pack: events
  needs: *stream
  mock: {fault: [{sse: {prime: true}}]}
  checks: *spelling

- name: event lines that end in CR
  when: {transport: http}
  needs: *stream
  # A comment follows each event, as a parser may wait to see whether LF follows the last CR.
  mock: {fault: [{sse: {prime: false, id: "", newline: "\r", suffix: ": end\r"}}]}
  checks: *spelling

- name: a charset in the content type
  when: *events
  pack: json
  mock: {fault: [{headers: {Content-Type: {'$': '; charset=utf-8'}}}]}
  checks: [{check: client.json-spellings}]

- name: JSON with spaces, escapes and the id last
  pack: json
  mock:
    fault:
      - on: {frame: {result: {}}}
        become: {result: "${frame.result}", id: "${frame.id}", jsonrpc: "2.0"}
        replace: {'"jsonrpc"': '"\u006asonrpc"'}
        pad: 3
  checks: [{check: client.json-spellings}]

- name: a frame that comes in two pieces
  pack: json
  mock: {fault: [{on: &list {request: {method: tools/list}}, split: 2}]}
  checks: [{check: client.json-spellings, given: {method: tools/list}}]

- name: a frame of 100 kB
  pack: json
  mock: {fault: [{on: {request: {method: tools/list}, nth: 1}, pad: 100000}]}
  checks: [{check: client.large-frames, given: {method: tools/list}}]

- name: members that no revision defines
  pack: json
  mock:
    fault:
      - on: {request: {method: {$regex: '^(initialize|server/discover|tools/list|tools/call)$'}}, frame: {result: {}}}
        set: {result.exampleExtension: {anything: [1, null]}, result.tools.#.exampleExtension: true}
  checks: [{check: client.extra-members-tolerated}]

- name: a log message ahead of an answer
  when: {revision: handshake}
  pack: conversation
  needs: [an answer in an event stream, an empty first event]
  mock: {fault: [{on: *list, before: [{method: notifications/message, params: {level: error, data: Nothing is wrong.}}]}]}
  checks: [{check: client.interleaving-tolerated, given: {method: notifications/message}}]

- name: an unknown notification
  pack: conversation
  needs: [an answer in an event stream, an empty first event, a log message ahead of an answer]
  mock: {fault: [{on: *list, before: [{method: notifications/example/unknown}]}]}
  checks: [{check: client.unknown-notification-ignored, given: {method: notifications/example/unknown}}]
  provokes: [client.notification-unanswered]

- name: a line on the server's stderr
  when: {transport: stdio}
  pack: conversation
  mock: {fault: [{on: {frame: {}, nth: 1}, stderr: "ERROR: nothing is wrong"}]}
  checks: [{check: client.stderr-not-fatal}]

- name: 1 MB on the server's stderr
  when: {transport: stdio}
  pack: conversation
  needs: [a line on the server's stderr]
  mock:
    fault:
      - on: {frame: {}, nth: 1}
        stderr: "debug: the mock has a great deal to say, and waits until all of it has been read"
        stderrBytes: 1048576
  checks: [{check: client.stderr-drained}]

- name: an unknown resultType
  when: {revision: stateless}
  leads: true
  mock:
    tools: [{name: only_in_an_invalid_result, text: The client should not know of this tool.}]
    fault: [{on: *list, set: {result.resultType: example/unknown}}]
  checks: [{check: client.result-type-unknown, if: {method: tools/call}, given: {result: {resultType: example/unknown}}, judge: ignores-the-list}]
