name: Answers come on the stream
when: {transport: sse}
steps:
  - do: find-answer-stream
