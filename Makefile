GOLANGCI_LINT_VERSION := 2.12.2
TYPESCRIPT_VERSION := 7.0.2

LINT_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/berth/lint
GOLANGCI_LINT := $(or $(shell command -v golangci-lint),$(LINT_CACHE)/bin/golangci-lint)
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)

# The sandbox runs this binary instead of linking one for each test package.
SANDBOX := BERTH_BINARY="$(CURDIR)/bin/berth"
CHECKSUMS := find . -name .git -prune -o -name bin -prune -o -type f -exec cksum {} + | sort -k 3

.PHONY: help build demo test bench generate lint lint-go lint-js lint-generated lint-mod

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/berth
	go build -o bin/ ./cmd/berth

demo: build ## Run Berth in the sandbox until Ctrl-C
	go build -o bin/ ./e2e/demo
	@$(SANDBOX) exec bin/demo

# Go's test cache cannot see the binary change, hence -count. Most tests wait more than they work, hence -parallel.
test: build ## Run every test, the browser's too
	$(SANDBOX) go test -count 1 -p 2 -parallel 6 -timeout 20m ./...

bench: build ## Measure the engine on both clouds
	$(SANDBOX) go test -run '^$$' -bench . -benchtime 1x -timeout 20m ./e2e/bench

generate: ## Regenerate the CRD, deep copies and templates
	go generate ./...

lint: lint-mod lint-generated lint-js lint-go ## Check the Go code, the scripts, generated files and go.mod

lint-mod:
	go mod tidy -diff

lint-generated:
	@before=$$($(CHECKSUMS)) && go generate ./... && stale=$$($(CHECKSUMS) | grep -vxF "$$before" | cut -d ' ' -f 3-) && \
	if [ -n "$$stale" ]; then printf 'These were out of date and have been regenerated:\n%s\n' "$$stale"; exit 1; fi

lint-js:
	npx --yes --package typescript@$(TYPESCRIPT_VERSION) -- tsc --project static

lint-go: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run

$(LINT_CACHE)/bin/golangci-lint:
	$(if $(CONDA),,$(error Put golangci-lint $(GOLANGCI_LINT_VERSION) on PATH, or install micromamba and try again))
	$(CONDA) create -y -q -p $(LINT_CACHE) --override-channels -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION)
