name: vscode
title: VS Code
rules:
  - id: schema-valid
    effect: refused
    rule: VS Code leaves out a tool whose input schema is not valid draft-07, whatever dialect it declares.
    fix: Correct the keyword that is named. Most 2020-12 schemas are valid draft-07 too.
    source: https://github.com/microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts
    read: 2027-01-02
    test: valid
    dialect: http://json-schema.org/draft-07/schema
  - id: array-items
    effect: refused
    rule: Copilot Chat fails each request while a tool has an array schema with no items.
    fix: 'Give the array an items schema; "items": {} allows anything.'
    source: https://github.com/microsoft/vscode-copilot-chat/blob/31acd00a86424e2ee6e980e54919cf31fbf88030/src/extension/tools/common/toolSchemaNormalizer.ts
    read: 2027-01-02
    test: arrays-have-items
    outside: [$defs, definitions, prefixItems, additionalItems, dependentSchemas, unevaluatedItems, unevaluatedProperties]
  - id: root-combinators
    effect: degraded
    rule: Copilot Chat deletes combinators and conditions at the root of an input schema, so the model never sees them.
    fix: Move the alternatives under a property, or say in the description which arguments go together.
    source: https://github.com/microsoft/vscode-copilot-chat/blob/31acd00a86424e2ee6e980e54919cf31fbf88030/src/extension/tools/common/toolSchemaNormalizer.ts
    read: 2027-01-02
    test: root-lacks
    keywords: [anyOf, oneOf, allOf, not, if, then, else]
  - id: name-characters
    effect: degraded
    rule: VS Code renames a tool whose name has characters beyond letters, digits, _ and -.
    fix: Rename the tool, with _ in place of the character.
    source: https://github.com/microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts
    read: 2027-01-02
    test: name-matches
    pattern: '^[a-zA-Z0-9_-]+$'
  - id: full-name-length
    effect: degraded
    rule: VS Code cuts mcp_SERVER_TOOL at 64 characters, after keeping 13 of the server's name.
    fix: Keep the tool's name within 46 characters.
    source: https://github.com/microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts
    read: 2027-01-02
    test: name-length
    as: mcp_{server}_{tool}
    serverLimit: 13
    limit: 64
  - id: description
    effect: degraded
    rule: VS Code warns of a tool with no description, and gives the model a placeholder.
    fix: Say what the tool does and when to use it.
    source: https://github.com/microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts
    read: 2027-01-02
    test: described
  - id: tool-count
    effect: degraded
    rule: Copilot Chat sends at most 128 tools in a request. It groups the rest, or has the user turn some off.
    fix: Offer fewer tools, or let users choose sets of them.
    source: https://github.com/microsoft/vscode-copilot-chat/blob/31acd00a86424e2ee6e980e54919cf31fbf88030/src/extension/prompt/node/chatMLFetcher.ts
    read: 2027-01-02
    test: tool-count
    limit: 128
