name: cursor
title: Cursor
rules:
  - id: name-characters
    effect: refused
    rule: Cursor filters out a tool whose name has a dot or another character beyond letters, digits, _ and -.
    fix: Rename the tool, with _ in place of the character.
    source: https://github.com/webstudio-is/webstudio/issues/5960
    read: 2027-01-02
    test: name-matches
    pattern: '^[a-zA-Z0-9_-]+$'
  - id: full-name-length
    effect: refused
    rule: Cursor filters out a tool when SERVER:TOOL is longer than 60 characters.
    fix: Shorten the tool's name, or the server's name in the configuration.
    source: https://github.com/ComposioHQ/composio/issues/2788
    read: 2027-01-02
    test: name-length
    as: '{server}:{tool}'
    limit: 60
