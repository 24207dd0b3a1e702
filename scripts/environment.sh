# Sourced by the scripts beside it. Keeps .venv in step with the lock files.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$root/.venv

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "Athena needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    exit 1
}

# prepare_environment run|dev
prepare_environment() {
    lock=$root/requirements/$1.txt
    stamp=$venv/.athena-$1
    wanted=$({ echo "$root"; cat "$lock" "$root/pyproject.toml"; } | cksum)
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    echo "Installing Athena's Python packages into $venv" >&2
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        find_python
        "$python" -m venv --clear "$venv" >&2 || {
            echo "Python cannot make an environment. On Debian: apt install python3-venv" >&2
            exit 1
        }
    fi
    export PIP_DISABLE_PIP_VERSION_CHECK=1
    "$venv/bin/python" -m pip install --quiet --require-hashes --no-deps -r "$lock" >&2
    "$venv/bin/python" -m pip install --quiet --no-deps --editable "$root" >&2
    echo "$wanted" >"$stamp"
}
