version: "2"
run:
  build-tags: [widgets, apps, consumer]
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^examples/usage/|example_test.go)
        text: exitAfterDefer
formatters:
  enable: [gofmt]
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
