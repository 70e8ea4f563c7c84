#!/bin/bash
# Follows the README as an ordinary user of a bare Debian, and installs leafkey in each other way.
#
#   sudo tests/trials/readme.sh [bookworm|trixie] [demo] [packages] [test]    (default: all three)
set -euo pipefail
# shellcheck source=tests/trials/root.sh
source "$(dirname "$0")/root.sh"

suite=${1:-bookworm}
steps=" ${*:2} "
[[ $steps != '  ' ]] || steps=' demo packages test '
# The README's list, and no more.
make_root "$suite" make,gcc,libc6-dev,python3-dev,python3-venv

cat >"$root/see-demo" <<'END'
#!/usr/bin/python3
"""Runs a command that starts the demo, fetches its page, and presses Ctrl-C."""
import os, re, signal, subprocess, sys, urllib.request

with subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True, process_group=0) as demo:
    url = next(found[1] for line in demo.stdout if (found := re.search(r"is at (\S+)", line)))
    try:
        assert b"leafkey" in urllib.request.urlopen(url, timeout=60).read()
    finally:
        os.killpg(demo.pid, signal.SIGINT)
END
chmod 755 "$root/see-demo"

in_root root <<'END'
useradd --create-home newcomer
chown -R newcomer /leafkey.git
runuser -u newcomer -- git clone --quiet /leafkey.git /home/newcomer/leafkey
END

[[ $steps != *' demo '* ]] || in_root newcomer <<'END'
cd ~/leafkey
/see-demo make demo
test -z "$(git status --porcelain)"
END

if [[ $steps == *' packages '* ]]; then
    in_root newcomer <<'END'
cd ~
python3 -m venv tools
tools/bin/pip install --quiet build
git clone --quiet /leafkey.git source
tools/bin/python -m build --outdir dist source >/dev/null
rm -rf source
for way in wheel sdist git; do python3 -m venv $way; done
wheel/bin/pip install --quiet dist/*.whl
sdist/bin/pip install --quiet dist/*.tar.gz
git/bin/pip install --quiet git+file:///leafkey.git
END
    in_root newcomer --offline <<'END'
cd ~
wheel/bin/python -c 'import cv2; from leafkey.specimens import draw_specimen
cv2.imwrite("leaf.jpg", draw_specimen("Acer platanoides").picture)'
echo -e 'board = "headless"\ncamera.source = "leaf.jpg"' >no-pi.toml
for way in wheel sdist git; do
    leafkey=$way/bin/leafkey
    $leafkey identify leaf.jpg --explain $way-why | grep 'leaf.jpg: Acer platanoides'
    $leafkey kiosk --camera leaf.jpg --data $way-data --port 0 --json | grep 'identified.*Acer platanoides'
    LEAFKEY_SETTINGS=no-pi.toml $leafkey doctor
    /see-demo $leafkey demo
    $leafkey bench | tail -n 1
    ($leafkey fetch deep 2>&1 || true) | grep -F '[deep]'
    ($leafkey evaluate . --method lms-ksvm 2>&1 || true) | grep -F '[study]'
done
END
fi

if [[ $steps == *' test '* ]]; then
    in_root newcomer <<<'make -C ~/leafkey .venv/.dev'
    in_root newcomer --offline <<<'make -C ~/leafkey test'
fi
echo "The trial passed"
