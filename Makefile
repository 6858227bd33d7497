# Public data sets, as .tar.xz archives, for the tests and benchmarks that use real recordings.
ARCHIVES ?= ../shared/data
IN_VENV = . .venv/setup.sh &&

.PHONY: setup demo test data

setup: .venv/.extras

demo: .venv/.ros
	@$(IN_VENV) python -m skeleton_action_ros.demo

test: setup data
	$(IN_VENV) ruff check . && ruff format --check . && mypy && REQUIRE_EXTRAS=1 pytest -n 2 --dist worksteal --timeout 400

data: $(patsubst $(ARCHIVES)/%.tar.xz,data/.%,$(wildcard $(ARCHIVES)/*.tar.xz))

data/.%: $(ARCHIVES)/%.tar.xz
	@mkdir -p data && tar -xf $< -C data --no-same-owner && touch $@

.venv/.ros: setup.py requirements/ros-build.txt requirements/ros-wheels.txt
	@echo "Setting up .venv/ (a minute or two, once)"
	@scripts/setup_ros.sh && touch $@

.venv/.extras: .venv/.ros requirements/dev.txt
	$(IN_VENV) pip install -q -c .venv/constraints.txt -r requirements/dev.txt -e ".[train,report,label,cluster]"
	$(IN_VENV) [ -n "$$ROS_DISTRO" ] || python scripts/build_messages.py hri_msgs yolo_msgs zed_msgs
	@touch $@
