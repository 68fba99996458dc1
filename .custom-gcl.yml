# "golangci-lint custom", run in this folder, builds ./custom-gcl: golangci-lint
# with retrylint in it. See docs/golangci-lint.md.
version: v2.16.0
plugins:
  - module: github.com/retrylint/retrylint
    import: github.com/retrylint/retrylint/golangci
    path: .
