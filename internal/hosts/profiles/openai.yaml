name: openai
title: OpenAI
rules:
  - id: name-characters
    effect: refused
    rule: The OpenAI API takes only function names of letters, digits, _ and -.
    fix: Rename the tool. Dots and spaces are the usual cause.
    source: https://github.com/openai/openai-python/blob/e43b422412a9e96c9cc5192c61fffbe2d7e04836/src/openai/types/shared_params/function_definition.py
    read: 2027-01-02
    test: name-matches
    pattern: '^[a-zA-Z0-9_-]+$'
  - id: name-length
    effect: refused
    rule: The OpenAI API takes only function names of up to 64 characters.
    fix: Shorten the tool's name, and leave room for a prefix that a client may add.
    source: https://github.com/openai/openai-python/blob/e43b422412a9e96c9cc5192c61fffbe2d7e04836/src/openai/types/shared_params/function_definition.py
    read: 2027-01-02
    test: name-length
    limit: 64
  - id: root-object
    effect: refused
    rule: The OpenAI API refuses parameters that are not of type object.
    fix: 'Put "type": "object" at the root of the input schema.'
    source: https://github.com/langchain-ai/langchainjs/issues/9804
    read: 2027-01-02
    test: root-is-object
  - id: root-combinators
    effect: refused
    rule: The OpenAI API refuses anyOf, oneOf, allOf, enum and not at the root of a function's parameters.
    fix: Move the alternatives under a property, or make the properties optional and check them in the tool.
    source: https://github.com/langchain-ai/langchainjs/issues/9804
    read: 2027-01-02
    test: root-lacks
    keywords: [anyOf, oneOf, allOf, enum, not]
  - id: root-properties
    effect: refused
    rule: The OpenAI API refuses parameters of type object that have no properties keyword.
    fix: 'Add "properties": {} to the input schema of a tool that takes no arguments.'
    source: https://github.com/github/github-mcp-server/issues/1548
    read: 2027-01-02
    test: root-has-properties
  - id: array-items
    effect: refused
    rule: The OpenAI API refuses an array schema with no items.
    fix: 'Give the array an items schema; "items": {} allows anything.'
    source: https://github.com/spacelift-io/spacectl/issues/402
    read: 2027-01-02
    test: arrays-have-items
  - id: tool-count
    effect: refused
    rule: The OpenAI API refuses a request with more than 128 functions.
    fix: Offer fewer tools, or let users choose sets of them.
    source: https://github.com/zed-industries/zed/issues/42393
    read: 2027-01-02
    test: tool-count
    limit: 128
