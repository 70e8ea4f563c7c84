#!/bin/bash
# Installs, upgrades, breaks and removes leafkey in a throwaway Debian root. It needs root,
# mmdebstrap and the network, and takes minutes, so pytest does not run it.
#
#   sudo tests/systemd/trial.sh [bookworm|trixie]
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
root=$(mktemp -d /var/tmp/leafkey-trial-XXXX)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
mmdebstrap --quiet --variant=apt --include=systemd,ca-certificates,python3 "${1:-bookworm}" "$root"
cp /etc/ssl/certs/ca-certificates.crt "$root/etc/trial-ca.crt"
mkdir "$root/src"
git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null -T - -c | tar -C "$root/src" -x

cat >"$root/trial" <<'END'
set -eux
export PIP_CERT=/etc/trial-ca.crt
install=/src/systemd/install.sh
wants=/etc/systemd/system/multi-user.target.wants
python=/opt/leafkey/current/bin/python
finds() { (cd /var/lib/leafkey && find . -type f ! -name '*-shm' ! -name '*-wal' -exec cksum {} + | sort); }
mkdir -p /boot/firmware
echo dtparam=spi=on | tee /boot/firmware/config.txt >/config.before

$install
test -L $wants/leafkey-handheld.service
grep -x dtoverlay=spi0-2cs,no_miso /boot/firmware/config.txt
test ! -e /var/lib/leafkey/owner-password
$python -c 'import numpy; assert numpy.__file__.startswith("/usr/lib/")'
systemd-analyze verify --recursive-errors=no /etc/systemd/system/leafkey-*.service

$python -c 'import cv2; from leafkey.specimens import draw_specimen
cv2.imwrite("/leaf.png", draw_specimen("Quercus petraea").picture)'
runuser -u leafkey -- leafkey run --camera /leaf.png --screen /tmp/screens --keys ok,ok
leafkey doctor | grep '^ok  *storage.* 1 find'
finds >/finds.before

echo 'a long password' | $install --mode kiosk --board hdmi --password-stdin
test -L $wants/leafkey-kiosk.service -a ! -L $wants/leafkey-handheld.service
cmp /boot/firmware/config.txt /config.before
finds | grep -v owner-password | cmp - /finds.before
finds >/finds.before
test "$(ls /opt/leafkey | wc -l)" = 2

# A release that cannot import picamera2 must not replace the one that runs.
working=$(readlink /opt/leafkey/current)
echo 'raise ValueError("numpy.dtype size changed")' >/usr/lib/python3/dist-packages/picamera2.py
if $install; then exit 1; fi
test "$(readlink /opt/leafkey/current)" = "$working" -a "$(ls /opt/leafkey | wc -l)" = 2
leafkey --version

$install --uninstall
$install --uninstall
test -z "$(find /opt /usr/local /etc/systemd /etc/polkit-1 -name '*leafkey*')"
finds | cmp - /finds.before
END
unshare --mount --pid --fork --mount-proc="$root/proc" \
    env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 chroot "$root" bash /trial </dev/null
echo "The trial passed"
