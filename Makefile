# make run [ARGS='predict vanillin']   the REPL, or a subcommand
# make test                            the tests that need no data set and no network
# make test-full                       the others: against the data sets, the Python oracles and,
#                                      if SILLAGE_TEST_LLM is its URL, an LLM server
# make lint                            formatting, clippy and the documentation's links
# make setup                           only install RDKit and a C++ compiler, if they are missing

ORACLES := target/oracles

.PHONY: run test test-full lint setup

run: setup
	@cargo run --release --locked -- $(ARGS)

test: setup
	cargo test --locked

test-full: setup $(ORACLES)/ready
	cargo run --locked -- data fetch
	SILLAGE_PYTHON=$(CURDIR)/$(ORACLES)/bin/python cargo test --locked --test it -- --ignored $(if $(SILLAGE_TEST_LLM),,--skip a_real_server)

lint: setup
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib

setup:
	@sh .ci/install-rdkit >&2

$(ORACLES)/ready: tests/oracle/requirements.txt
	python3 -m venv $(ORACLES)
	$(ORACLES)/bin/pip install --quiet -r $<
	touch $@
