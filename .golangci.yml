version: "2"
run:
  allow-parallel-runners: true
linters:
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [cancelled]
    depguard:
      rules:
        no-sdk:
          deny:
            - pkg: github.com/modelcontextprotocol
              desc: an SDK hides the bytes; SDKs are targets
            - pkg: github.com/mark3labs
              desc: an SDK hides the bytes; SDKs are targets
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [revive, staticcheck]
        text: dot.imports
        path: _test\.go
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/mcp-conform/mcp-conform]
