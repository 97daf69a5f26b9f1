GOLANGCI := $(CURDIR)/.tools/golangci-lint-v2.15.0
PLAYWRIGHT := integrations/testdata/node_modules
PLAYWRIGHTS := adapters/withplaywright/testdata/node_modules
ADAPTERS := withchromedp withrod withplaywright
WIDGETS := probe/testdata/widgets
NODE_RED := internal/apps/testdata/node-red/node_modules
MCP_CLIENT := cmd/controlprobe/testdata/client/node_modules

# One package at a time: some tests check that a call returns on time.
GOTEST := GORACE=atexit_sleep_ms=0 go test -race -count=1 -p 1

# The -run pattern of the tests that run on every browser build.
BROWSER_TESTS := Cases|OwnedUpTo|CrossTheWire|TypedCrosses|NoDocument|HalfParsed|ScriptHasBuilt|ComeInDocumentOrder|Twin|AnySelector|Skipping

# The slowest tests, which `make test` leaves to `make stress`.
STRESS_TESTS := EveryStepCanFail|TroubleTouches|TwoDocuments|ManyCalls|HugePages|HundredsOfFrames|FindingsAgree|NextAgrees|CountsAgree|Skipping

.PHONY: demo test stress browser browsers debian-browsers lint adapters integrations widgets apps consumer soak bench

demo: browser
	go run ./examples/recovery

test: browser
	$(GOTEST) -skip '$(STRESS_TESTS)' ./...

stress: browser
	$(GOTEST) -run '$(STRESS_TESTS)' ./probe

# Finds Chrome or Chromium, or installs it.
browser:
	@scripts/install browser

# The same tests on other builds, which scripts/fetch-browser describes. They need Debian.
browsers: BUILDS := 126 131 138 141 previous previous-headless-shell headless-shell newest
debian-browsers: BUILDS := previous headless-shell
browsers debian-browsers: browser
	@scripts/each-browser "$(BUILDS)" env $(GOTEST) -run '$(BROWSER_TESTS)' ./probe

lint: $(GOLANGCI) .ci/node_modules
	$(GOLANGCI) run ./...
	cd integrations && $(GOLANGCI) run ./...
	for name in $(ADAPTERS); do (cd adapters/$$name && $(GOLANGCI) run ./...) || exit; done
	cd cmd/controlprobe && $(GOLANGCI) run ./...
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs --max-warnings 0 .
	.ci/node_modules/.bin/tsc --checkJs --project .ci

# Everything on each driver's newest version, and all but the cases on its oldest.
adapters: browser $(PLAYWRIGHTS)
	for name in $(ADAPTERS); do scripts/test-adapter $$name newest && scripts/test-adapter $$name oldest -skip TestCases || exit; done

integrations: browser
	cd integrations && $(GOTEST) ./...

widgets: browser $(WIDGETS)/dist
	$(GOTEST) -tags widgets -run Widgets ./probe

apps: browser $(NODE_RED)
	@scripts/install django
	$(GOTEST) -tags apps -run Apps ./probe

.PHONY: command
command: browser $(MCP_CLIENT)
	cd cmd/controlprobe && $(GOTEST) ./...

# Uses the last commit, as a user would get it.
consumer: browser $(PLAYWRIGHTS)
	PLAYWRIGHT_NODEJS_PATH="$$(command -v node)" PLAYWRIGHT_CLI_PATH="$(CURDIR)/$(PLAYWRIGHTS)/oldest/cli.js" \
		go test -count=1 -timeout 20m -tags consumer ./internal/consumer

soak: browser
	CONTROLPROBE_SOAK=1 $(GOTEST) -timeout 60m ./probe
	go test -run '^$$' -fuzz FuzzParsePublic -fuzztime 60s ./redact

# SECTIONS is a pattern for -bench. integrations/bench/main_test.go has the flags for BENCHFLAGS.
bench: browser $(PLAYWRIGHT) $(WIDGETS)/dist $(NODE_RED)
	@scripts/install django
	cd cmd/controlprobe && go build -o "$(CURDIR)/.tools/controlprobe" .
	cd integrations && PLAYWRIGHT_NODEJS_PATH="$$(command -v node)" PLAYWRIGHT_CLI_PATH="$(CURDIR)/$(PLAYWRIGHT)/playwright-core/cli.js" \
		go test -tags apps ./bench -run '^$$' -bench '$(or $(SECTIONS),.)' -benchtime 1x -timeout 30m -command "$(CURDIR)/.tools/controlprobe" $(BENCHFLAGS)

$(GOLANGCI):
	GOBIN="$(dir $@)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv "$(dir $@)golangci-lint" "$@"

.ci/node_modules $(PLAYWRIGHT) $(PLAYWRIGHTS) $(NODE_RED) $(MCP_CLIENT) $(WIDGETS)/node_modules: %/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

$(WIDGETS)/dist: $(WIDGETS)/node_modules $(WIDGETS)/build.mjs $(wildcard $(WIDGETS)/src/*.js $(WIDGETS)/src/lib/*)
	cd $(WIDGETS) && npm run --silent build
	@touch $@
