name: claude
title: Claude
rules:
  - id: name-characters
    effect: refused
    rule: Claude Desktop and claude.ai take only tool names of letters, digits, _ and -.
    fix: Rename the tool. Dots and spaces are the usual cause.
    source: https://github.com/evoila/meho/issues/2745
    read: 2027-01-02
    test: name-matches
    pattern: '^[a-zA-Z0-9_-]+$'
  - id: name-length
    effect: refused
    rule: Claude Desktop and claude.ai take only tool names of up to 64 characters.
    fix: Shorten the tool's name.
    source: https://github.com/evoila/meho/issues/2745
    read: 2027-01-02
    test: name-length
    limit: 64
  - id: full-name-length
    effect: refused
    rule: Claude Code leaves out a tool when mcp__SERVER__TOOL is longer than 128 characters.
    fix: Shorten the tool's name, or the server's name in the configuration.
    source: https://code.claude.com/docs/en/mcp#tools-with-names-longer-than-128-characters
    read: 2027-01-02
    test: name-length
    as: mcp__{server}__{tool}
    limit: 128
  - id: root-object
    effect: refused
    rule: Claude Code drops all of a server's tools when one input schema is not of type object.
    fix: 'Put "type": "object" at the root of the input schema.'
    source: https://github.com/anthropics/claude-code/issues/88049
    read: 2027-01-02
    test: root-is-object
  - id: root-combinators
    effect: refused
    rule: The Claude API refuses anyOf, oneOf and allOf at the root of an input schema. Claude Code flattens them when it can.
    fix: Move the alternatives under a property, or make the properties optional and check them in the tool.
    source: https://code.claude.com/docs/en/mcp#tool-input-schemas-with-a-root-level-combinator
    read: 2027-01-02
    test: root-lacks
    keywords: [anyOf, oneOf, allOf]
  - id: property-names
    effect: refused
    rule: Claude takes only top-level argument names of 1 to 64 letters, digits, _, . and -.
    fix: Rename the argument. Brackets, $ and spaces are the usual cause.
    source: https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas
    read: 2027-01-02
    test: arguments-match
    pattern: '^[a-zA-Z0-9_.-]{1,64}$'
  - id: schema-valid
    effect: refused
    rule: Claude Code leaves out a tool whose input schema is not valid 2020-12, unless it declares another dialect.
    fix: Write the schema in JSON Schema 2020-12, or name its dialect in $schema.
    source: https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas
    read: 2027-01-02
    test: valid-unless-declared
    dialect: https://json-schema.org/draft/2020-12/schema
  - id: boolean-properties
    effect: refused
    rule: Claude Desktop and the Agent SDK drop all of a server's tools when an argument's schema is true or false.
    fix: Write {} in place of true.
    source: https://github.com/anthropics/claude-code/issues/92900
    read: 2027-01-02
    test: no-boolean-properties
  - id: output-dialect
    effect: refused
    rule: Claude Desktop and Claude Code have refused, since August 2026, to call a tool whose output schema declares a dialect other than 2020-12.
    fix: Leave $schema out of the output schema, or emit 2020-12. Version 1 of the TypeScript SDK emits draft-07.
    source: https://github.com/anthropics/claude-code/issues/88882
    read: 2027-01-02
    test: output-dialect
    dialect: https://json-schema.org/draft/2020-12/schema
  - id: description-length
    effect: degraded
    rule: Claude Code cuts the description of a tool that it loads upfront at 4,096 characters.
    fix: Shorten the description, and put what matters first.
    source: https://code.claude.com/docs/en/mcp#tool-search-for-mcp-server-authors
    read: 2027-01-02
    test: description-length
    limit: 4096
