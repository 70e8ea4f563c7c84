"""The hotspot's part of the kiosk's trial. Both radios, and all that they reach, are in the guest.

The network namespace `phone` has the second radio. `beyond`, at the end of a virtual cable, plays
a network that the device is plugged into.
"""

import base64
import re

import cv2
import numpy as np

from tests.trials.machine import passed, wait_for

PHONE = "ip netns exec phone"
CURL = "curl --silent --fail --max-time 20"
BEYOND, CABLE = "192.168.77.2", "192.168.77.1"
IS_DOWN = "until systemctl show -P ActiveState leafkey-hotspot | grep -x inactive; do sleep 2; done"


def fit_radios(pc):
    pc.run(f"""
        modprobe mac80211_hwsim radios=2
        ip netns add phone
        iw phy phy1 set netns name phone
        ip netns add beyond
        ip link add cable type veth peer name cable netns beyond
        ip address add {CABLE}/24 dev cable && ip link set cable up
        ip -n beyond address add {BEYOND}/24 dev cable && ip -n beyond link set cable up
        ip -n beyond route add default via {CABLE}
        mkdir /run/empty
        serve='python3 -m http.server -d /run/empty 8000'
        systemd-run -q ip netns exec beyond $serve
        systemd-run -q $serve
        until {CURL} {BEYOND}:8000 && {CURL} {CABLE}:8000; do sleep 2; done
        nmcli radio wifi off # As Raspberry Pi OS has it until a country is set.
    """)


def scanned(png):
    """The text of each QR code in a picture."""
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)
    return [text for text in cv2.QRCodeDetectorAruco().detectAndDecodeMulti(picture)[1] if text]


def join(pc, join_text):
    """Joins as a phone would from the QR code, and gives wpa_supplicant's status."""
    name, password = re.fullmatch(r"WIFI:T:WPA;S:(.+);P:(.+);;", join_text).groups()
    return pc.run(f"""
        systemctl stop phone || true
        wpa_passphrase {name} {password} >/run/phone.conf
        systemd-run -q --collect -u phone {PHONE} \\
            wpa_supplicant -i wlan1 -c /run/phone.conf -C /run/phone
        until {PHONE} wpa_cli -p /run/phone status | grep wpa_state=COMPLETED; do sleep 2; done
        mkdir -p /etc/netns/phone && touch /etc/netns/phone/resolv.conf /etc/resolv.conf
        {PHONE} udhcpc --interface wlan1 --quit --now --retries 20
        {PHONE} wpa_cli -p /run/phone status
    """)


def check_confinement(pc, url):
    targets = f"{BEYOND}:8000 {CABLE}:8000 {url.split('/')[2].split(':')[0]}:8000"
    reach = f"for to in {targets}; do {PHONE} {CURL} -o /dev/null $to && echo $to; done; true"
    assert pc.run(reach) == ""
    pc.run(f"! ip netns exec beyond {CURL} {url}")
    pc.run("nft list table inet leafkey-hotspot >/run/rules; nft flush table inet leafkey-hotspot")
    assert pc.run(reach) == targets.replace(" ", "\n")
    pc.run("nft -f /run/rules")
    passed("the phone reaches no other port or network, though it does without the unit's rules")


def check_kiosk_hotspot(pc):
    """Gives the text that joins it."""
    pc.run("sed -i '/^\\[kiosk\\]/a hotspot = true' /etc/leafkey/settings.toml")
    pc.run("systemctl restart leafkey-kiosk")
    pc.run("until systemctl is-active leafkey-hotspot; do sleep 2; done")
    wait_for(lambda: len(scanned(pc.screen("hotspot"))) == 2, "two QR codes in hotspot.png")
    join_text, url = sorted(scanned(pc.screen("hotspot")))
    status = join(pc, join_text)
    assert "key_mgmt=WPA2-PSK" in status and "pairwise_cipher=CCMP" in status, status
    assert "leafkey" in pc.run(f"{PHONE} {CURL} {url}")
    passed("a phone joins the kiosk's hotspot and opens its page, from the codes on its screen")
    check_confinement(pc, url)
    pc.run(f"systemctl stop leafkey-kiosk; {IS_DOWN}")
    passed("the hotspot goes off with the kiosk")
    return join_text


def press(pc, keys, then):
    """Presses the handheld's keys, and gives its screen's words once they hold `then`."""
    return pc.run(f"""
        cd /run/leafkey
        for key in {keys}; do sleep 2; echo $key >keys; done
        until grep -q '{then}' words; do sleep 1; done
        sleep 3; cat words
    """)


def scan_handheld(pc):
    [text] = scanned(base64.b64decode(pc.run("base64 /run/leafkey/screen.png")))
    return text


def start_handheld(pc):
    pc.run("""
        rm /var/lib/leafkey/owner-password
        cd /run/systemd/system && mkdir -p leafkey-handheld.service.d
        printf '%s\\n' [Service] ExecStart= >leafkey-handheld.service.d/trial.conf \\
            'ExecStart=/opt/leafkey/current/bin/python /src/tests/trials/guest/handheld.py'
        systemctl daemon-reload
        systemctl start leafkey-handheld
    """)
    press(pc, "", "Identify")


def check_handheld_hotspot(pc, join_text):
    menu = "down up up up up ok"
    press(pc, menu, "Join this")
    assert scan_handheld(pc) == join_text
    code = re.search(r"Code: (\d+)", press(pc, "ok", "Code"))[1]
    url, curl = scan_handheld(pc), f"{PHONE} {CURL} --max-time 120 -L -b /run/jar -c /run/jar"
    join(pc, join_text)
    assert "Maple" not in pc.run(f"{curl} {url}")
    form = f"-d code={code} -d password=a-long-password"
    assert "Maple" in pc.run(f"{curl} {form} {url}owner/sign-in >/dev/null; {curl} {url}")
    passed("the handheld's menu raises it, and its code lets a phone set a password and see finds")

    press(pc, "", "Identify")
    pc.run(f"{IS_DOWN}; ! nft list table inet leafkey-hotspot")
    assert pc.run("nmcli --colors no radio wifi") == "disabled"
    assert "leafkey" not in pc.run("nmcli connection show")
    passed("left idle, it goes off, and leaves the radio and NetworkManager as they were")

    press(pc, menu, "Join this")
    pc.run(f"systemctl kill --signal=KILL leafkey-handheld; {IS_DOWN}")
    passed("it also goes off when the service is killed")


def check_hotspot(pc):
    fit_radios(pc)
    join_text = check_kiosk_hotspot(pc)
    start_handheld(pc)
    check_handheld_hotspot(pc, join_text)
