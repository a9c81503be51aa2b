# Each target installs what it needs into .venv. Streamlit's flags go in ARGS:
#   make run ARGS="--server.port 8600"

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BENCHMARKS ?= page_cost adam_sweep typed_loss sampling batch_sampler reading uploads training frame_rate drag_rate visit worst_case

.PHONY: run test browser lint parity parity-java test-install test-browsers test-hub bench load soak docs

run: $(VENV)/.run
	$(BIN)/python -m looplab.lessons.server.launch $(ARGS)

test: browser
	$(BIN)/python -m pytest -n 2 $(ARGS)

# Debian packages Chromium. Elsewhere, Playwright fetches its own.
browser: $(VENV)/.with-test
	@command -v chromium-headless-shell || command -v chromium || command -v google-chrome || \
	if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium-headless-shell; \
	else $(BIN)/playwright install --with-deps chromium; fi

# An editor must find `looplab` from every folder. One file of each shows that it does.
EDITOR_SAMPLE := app.py engine/__init__.py lessons/pacing/lesson.py tests/guides.py benchmarks/load.py docs/controls.py
lint: $(VENV)/.with-test $(VENV)/.with-lint $(VENV)/.with-parity
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx --yes pyright@1.1.414 --pythonpath $(BIN)/python $(EDITOR_SAMPLE)
	cd .ci/typed && $(abspath $(BIN))/lint-imports --no-cache --no-logo ../../pyproject.toml
	npx --yes oxlint@1.99.0 --config .ci/oxlint.json --deny-warnings lessons

parity: $(VENV)/.with-test $(VENV)/.with-parity
	KERAS_BACKEND=torch $(BIN)/python -m pytest -n 2 tests/parity $(ARGS)

# Needs JDK 17 or later and Maven, on Linux x86-64.
parity-java: $(VENV)/.with-test
	$(BIN)/python -m pytest tests/java $(ARGS)

# The wheel, the git URL, Community Cloud's route and the nginx configuration. Needs git and nginx.
# It gets Python 3.11 and 3.15 from conda-forge with micromamba, unless they are on the PATH.
test-install: browser
	$(BIN)/python -m pytest tests/install $(ARGS)

# Firefox and WebKit, on Debian, or on Ubuntu with Mozilla's own Firefox.
# Ubuntu 26.04 has renamed webkit2gtk-driver to webkitgtk-webdriver.
WEBKIT := gir1.2-webkit2-4.1 python3-gi xvfb
test-browsers: browser
	@command -v firefox && command -v WebKitWebDriver && dpkg -s $(WEBKIT) >/dev/null 2>&1 || { \
		as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); $$as_root apt-get update -qq && \
		driver=$$(apt-cache pkgnames webkitgtk-webdriver | grep -x webkitgtk-webdriver || echo webkit2gtk-driver) && \
		$$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
			$(WEBKIT) $$driver $$(command -v firefox >/dev/null || echo firefox-esr); }
	$(BIN)/python -m pytest tests/other_browsers $(ARGS)

test-hub: $(VENV)/.with-test
	$(BIN)/python -m pytest tests/hub $(ARGS)

# Runs them all, and then fails if any missed a target.
bench: browser $(VENV)/.with-parity $(VENV)/.with-bench
	@missed=0; for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python -m benchmarks.$$name || missed=1; \
	done; exit $$missed

# A line that began with "load" would be a directive to make.
soak load: $(VENV)/.with-test
	$(BIN)/python -m benchmarks.$@ $(ARGS)

docs: browser
	$(BIN)/python -m docs.controls
	$(BIN)/python -m docs.pictures

$(VENV)/.run: requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.with-%: $(VENV)/.run pyproject.toml
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[$*]"
	touch $@
