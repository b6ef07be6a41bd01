.PHONY: run build test lint soak bench cost api

# The JavaScript tools are needed only by tests and lint, and only where Node is installed.
NODE_MODULES := $(if $(shell command -v npm),node_modules)
# Lint runs go vet in full, so go test need not run its part.
GO_TEST := .ci/with-postgres go test -count=1 -parallel 4 -vet=off
# Many tests wait for real ticks and leases, so it takes more packages than processors to keep those busy.
PACKAGES_AT_ONCE ?= $$(($$(getconf _NPROCESSORS_ONLN) + 2))
# GOFLAGS is for the code that is checked: with -race in it, the checker itself would crawl.
STATICCHECK ?= "$$(GOFLAGS= go tool -n staticcheck)"

run: build
	bin/world serve --guests --admin-link $(FLAGS)

build:
	CGO_ENABLED=0 go build -o bin/world ./cmd/world

test: $(NODE_MODULES)
	@mkdir -p bin && : > bin/skipped
	IN_MEMORY=1 TICKWORLD_SKIPPED=$(CURDIR)/bin/skipped $(GO_TEST) -timeout 20m -p $(PACKAGES_AT_ONCE) ./...
	@sort bin/skipped

lint: node_modules
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags soak ./...
	$(STATICCHECK) -tags soak ./...
	npm run --silent lint
	$(if $(shell command -v dotnet),.ci/dotnet-build examples/csharp $(CURDIR)/bin/csharp,@echo "skipped the C# analysers: they need dotnet")

soak:
	$(GO_TEST) -tags soak -run Soak -p 1 -timeout 60m -v ./internal/test/simulation ./internal/test/e2e

bench:
	$(GO_TEST) -run '^$$' -bench . -p 1 ./...
	$(GO_TEST) -run '^$$' -bench 'RPG/players=2000' -benchtime 400x -cpu 1,2 ./systems

# What a player costs a real server. See docs/reference/performance.md.
cost:
	go run ./internal/tool/bench $(FLAGS)

# At a release: record the Go names that the manual shows, which the tests hold all later code to. RELEASE is that release's checkout.
RELEASE ?= .
api:
	go test -count=1 ./internal/test/layout -run TestTheReleasedAPIIsKept -release $(abspath $(RELEASE))

node_modules: package.json package-lock.json
	npm ci --no-audit --no-fund
	@touch node_modules
