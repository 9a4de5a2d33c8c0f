name: Greeting works
steps:
  - call: {method: tools/call, params: {name: greet, arguments: {name: Ada}}}
    expect: {result: {content: [{text: "Hello, Ada!"}]}}
