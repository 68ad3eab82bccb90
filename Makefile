# make run [ARGS='predict vanillin']   the REPL, or a subcommand
# make test                            the tests that need no data set and no network
# make test-full                       the others: against the data sets, the Python oracles and,
#                                      if SILLAGE_TEST_LLM is its URL, an LLM server
# make test-recent [RECENT=2026.09.1]  `make test` with that RDKit, from conda-forge
# make lint                            formatting, clippy and the documentation's links, with the fuzz targets
# make bench                           time Sillage beside its peers; see docs/performance.md
# make docs                            rewrite the pages that the program generates
# make package                         build a .deb, with completions and manual pages
# make setup                           only install RDKit and a C++ compiler, if they are missing or RDKit is too old

PYTHON ?= python3
RECENT ?= 2026.09.1
ORACLES := target/oracles
# As `cargo test` builds it. `cargo run` would build the dependencies again, with other features.
PROGRAM := $(or $(CARGO_TARGET_DIR),target)/debug/sillage

.PHONY: run test test-full test-recent lint bench docs package setup

run: setup
	@cargo run --release --locked -- $(ARGS)

test: setup
	cargo test --locked --lib --test it

test-full: setup $(ORACLES)/ready
	cargo test --locked --test it --no-run
	$(PROGRAM) data fetch
	SILLAGE_PYTHON=$(CURDIR)/$(ORACLES)/bin/python cargo test --locked --test it -- --ignored \
		$(if $(SILLAGE_TEST_LLM),,--skip a_real_server) $(if $(SILLAGE_TEST_STRENGTH),,--skip reference_table)

# In a target folder of its own, so that the usual build stays.
test-recent: FOLDER = $(abspath $(or $(CARGO_TARGET_DIR),target))/recent
test-recent:
	@sh .ci/install-rdkit $(RECENT) "$(FOLDER)/rdkit-$(RECENT)" >/dev/null
	RDKIT_PREFIX="$(FOLDER)/rdkit-$(RECENT)" CARGO_TARGET_DIR="$(FOLDER)" cargo test --locked --lib --test it

# `cargo fmt` does not find the files that the macro `learners!` declares.
lint: setup
	cargo fmt --check --all
	rustfmt --check --edition 2024 crates/core/src/model/learners/*.rs
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib

bench: setup
	cargo run --release --locked -- data fetch
	$(PYTHON) benches/speed/run.py $(ARGS)

docs: setup
	cargo test --locked --test it --no-run
	$(PROGRAM) scent --all --template > docs/scents.md
	$(PROGRAM) -e 'reference().save("docs/reference.md")'
	SILLAGE_REWRITE=1 cargo test --locked --test it -- --include-ignored manual::

package:
	@packaging/deb

setup:
	@sh .ci/install-rdkit >/dev/null

$(ORACLES)/ready: tests/oracle/requirements.txt
	python3 -m venv $(ORACLES)
	$(ORACLES)/bin/pip install --quiet -r $<
	touch $@
