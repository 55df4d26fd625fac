# `sam build` runs this in the project's folder.
FRONTDESK ?= $(firstword $(wildcard .venv/bin/frontdesk) frontdesk)

build-Layer:
ifneq ($(wildcard shared/frontdesk),)
	@# A clone of Frontdesk installs itself.
	test -f .venv/.dev || $(MAKE) .venv/.run
	.venv/bin/frontdesk layer --output "$(ARTIFACTS_DIR)"
else
	@command -v $(FRONTDESK) >/dev/null || { echo "Activate the environment that has frontdesk, and build again." >&2; exit 1; }
	$(FRONTDESK) layer --output "$(ARTIFACTS_DIR)"
endif
