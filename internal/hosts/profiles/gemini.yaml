name: gemini
title: Gemini
rules:
  - id: name-characters
    effect: degraded
    rule: Gemini CLI renames a tool whose name has characters beyond letters, digits, _, -, . and :.
    fix: Rename the tool, with _ in place of the character.
    source: https://github.com/google-gemini/gemini-cli/blob/5411f113cafae26161b4969b0237b8e1e024e2c2/packages/core/src/tools/mcp-tool.ts
    read: 2027-01-02
    test: name-matches
    pattern: '^[a-zA-Z0-9_.:-]+$'
  - id: full-name-length
    effect: degraded
    rule: Gemini CLI cuts the middle out of mcp_SERVER_TOOL when it is longer than 63 characters.
    fix: Shorten the tool's name, or the server's name in the configuration.
    source: https://github.com/google-gemini/gemini-cli/blob/5411f113cafae26161b4969b0237b8e1e024e2c2/packages/core/src/tools/mcp-tool.ts
    read: 2027-01-02
    test: name-length
    as: mcp_{server}_{tool}
    limit: 63
  - id: recursion
    effect: degraded
    rule: The Gemini API can fail on an input schema that refers to itself, and Gemini CLI then advises turning the tool off.
    fix: Spell the structure out to a fixed depth, or take the nested part as a JSON string.
    source: https://github.com/google-gemini/gemini-cli/blob/5411f113cafae26161b4969b0237b8e1e024e2c2/packages/core/src/core/geminiChat.ts
    read: 2027-01-02
    test: not-recursive
  - id: item-type-lists
    effect: degraded
    rule: Through some clients, such as Copilot CLI, Gemini models answer 400 when an array's items have a list of types.
    fix: Give the items one type.
    source: https://github.com/github/copilot-cli/issues/4623
    read: 2027-01-02
    test: items-have-one-type
  - id: boolean-properties
    effect: degraded
    rule: Through some clients, such as Copilot CLI, Gemini models answer 400 when a property's schema is true or false.
    fix: Write {} in place of true.
    source: https://github.com/github/copilot-cli/issues/4623
    read: 2027-01-02
    test: no-boolean-properties
  - id: tool-count
    effect: refused
    rule: The Gemini API takes at most 512 function declarations.
    fix: Offer fewer tools, or let users choose sets of them.
    source: https://github.com/googleapis/python-genai/blob/66807187f2123c6676175ac991f4e34eb09200d1/google/genai/types.py
    read: 2027-01-02
    test: tool-count
    limit: 512
