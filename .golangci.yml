version: "2"

run:
  timeout: 30m
  allow-serial-runners: true
  build-tags: [hypershift]

linters:
  default: none
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errcheck
    - errorlint
    - gocritic
    - gosec
    - govet
    - ineffassign
    - misspell
    - noctx
    - nolintlint
    - revive
    - staticcheck
    - unconvert
    - unparam
    - unused
    - usestdlibvars
  settings:
    depguard:
      # Imports run one way: cmd > server > k8s > infra, and server > ui > static.
      rules:
        product:
          files: ["!$test", "!${base-path}/e2e/**"]
          deny:
            - { pkg: github.com/berth-hcp/berth/e2e, desc: only tests may import the sandbox }
        k8s:
          files: ["${base-path}/k8s/**", "!$test"]
          deny:
            - { pkg: github.com/berth-hcp/berth/server, desc: k8s knows no HTTP server }
            - { pkg: github.com/berth-hcp/berth/ui, desc: k8s knows no pages }
            - { pkg: github.com/berth-hcp/berth/static, desc: k8s knows no pages }
        api:
          files: ["${base-path}/k8s/api/**", "!$test"]
          deny:
            - { pkg: github.com/berth-hcp/berth, desc: the API types are a leaf }
        infra:
          list-mode: lax
          files: ["${base-path}/infra/**", "!$test"]
          allow:
            - github.com/berth-hcp/berth/infra
            - github.com/berth-hcp/berth/k8s/api/v1alpha1
          deny:
            - { pkg: github.com/berth-hcp/berth, desc: infra imports only the API types }
            - { pkg: k8s.io/client-go, desc: infra knows no Kubernetes client }
            - { pkg: sigs.k8s.io/controller-runtime, desc: infra knows no Kubernetes client }
        ui:
          list-mode: lax
          files: ["${base-path}/ui/**", "${base-path}/static/**", "!$test"]
          allow:
            - github.com/berth-hcp/berth/ui
            - github.com/berth-hcp/berth/static
            - github.com/berth-hcp/berth/k8s/api/v1alpha1
          deny:
            - { pkg: github.com/berth-hcp/berth, desc: ui renders plain view structs }
        stand-ins:
          list-mode: lax
          files: ["${base-path}/e2e/sandbox/**", "!$test"]
          allow:
            - github.com/berth-hcp/berth/e2e
            - github.com/berth-hcp/berth/k8s/api/v1alpha1
          deny:
            - { pkg: github.com/berth-hcp/berth, desc: a stand-in that shares the product's code shares its mistakes }
    errcheck:
      exclude-functions:
        - (io.ReadCloser).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gosec:
      excludes:
        - G104 # errcheck's job
        - G101 # takes every name of a Secret or of its keys for a password
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    rules:
      # Tests and the sandbox run programs, open files and call servers of their own making.
      - path: (^|/)e2e/|_test\.go$
        linters: [gosec]
      - path: (^|/)e2e/|_test\.go$
        linters: [errcheck]
        text: Close` is not checked

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/berth-hcp/berth]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
