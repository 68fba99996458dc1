# For the binary that .custom-gcl.yml describes. See docs/golangci-lint.md.
version: "2"

linters:
  enable:
    - retrylint
  settings:
    custom:
      retrylint:
        type: module
        description: Finds retry anti-patterns.
        settings:
          strict: false
          severity: warning
          enable: []
          disable: []
          idempotency-keys: []
          harmless-urls: []
          max-attempts: 10
          test: false
          generated: false

issues:
  # One loop often has several faults, and one fault is often in several loops.
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
