#!/bin/sh
# The guest's first process. It tries delegated groups, and then becomes systemd, which runs it again with `systemd`.
export PATH=/node/bin:/usr/sbin:/usr/bin NO_COLOR=1 NODE_COMPILE_CACHE=/disk/compiled
groups=/sys/fs/cgroup

wanted() { grep -q "$1" /share/ways; }
as_user() { HOME=/disk/user setpriv --reuid 1000 --regid 1000 --clear-groups "$@"; }
try() { way=$1; shift; if wanted "$way" && "$@"; then echo "passed: $way"; fi; }
power_off() { echo o >/proc/sysrq-trigger; sleep 60; }

if [ "${1-}" = systemd ]; then
  export HOME=/disk/home
  try root-systemd node /share/trial.mjs brief
  try user-systemd eval 'systemctl start user@1000.service && as_user node /share/trial.mjs brief'
  power_off
fi

mkdir -p /sys /dev/pts /disk/user /disk/compiled
mount -t sysfs sys /sys; mount -t cgroup2 cgroup2 "$groups"; mount -t devpts -o ptmxmode=666 pts /dev/pts
echo 'user:x:1000:1000::/disk/user:/bin/sh' >>/etc/passwd
printf 'root:x:0:\nuser:x:1000:\n' >/etc/group
chown 1000:1000 /disk/user; chmod 1777 /tmp /disk/compiled
# With this much swap, a program that could use it would never be killed.
fallocate -l 512M /disk/swap && chmod 600 /disk/swap && mkswap -q /disk/swap && swapon /disk/swap || power_off

echo '+memory +cpu +pids' >"$groups/cgroup.subtree_control"
mkdir -p "$groups/of-root" "$groups/of-user/main"
chown -R 1000:1000 "$groups/of-user"
(echo 0 >"$groups/of-user/main/cgroup.procs"; try user-group as_user node /share/trial.mjs full "$groups/of-user")
try root-group node /share/trial.mjs remote "$groups/of-root"
echo "import { native } from '/package/dist/index.js'; export default native({ cgroup: '$groups/of-root' });" >/disk/provider.mjs
try conformance node /package/dist/cli.js conformance /disk/provider.mjs --filter limits,usage --concurrency 1
wanted systemd || power_off

# The units are Debian's own, less what they need of a whole system.
units=/etc/systemd/system
mkdir -p "$units/user@.service.d" "$units/dbus.service.d" "$units/dbus.socket.d" "$units/user-runtime-dir@.service.d"
for unit in user@.service dbus.service dbus.socket; do printf '[Unit]\nDefaultDependencies=no\n' >"$units/$unit.d/guest.conf"; done
printf '[Service]\nPAMName=\nEnvironment=XDG_RUNTIME_DIR=/run/user/%%i\n' >>"$units/user@.service.d/guest.conf"
cat >"$units/user-runtime-dir@.service" <<'UNIT'
[Unit]
DefaultDependencies=no
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/bin/install -d -m 700 -o %i /run/user/%i
UNIT
cat >"$units/trial.service" <<'UNIT'
[Unit]
DefaultDependencies=no
Wants=dbus.socket dbus.service
After=dbus.service
[Service]
ExecStart=/bin/sh /share/start systemd
StandardOutput=file:/dev/console
UNIT
echo 'messagebus:x:100:100::/:/bin/false' >>/etc/passwd; echo 'messagebus:x:100:' >>/etc/group
mkdir -p /etc/systemd/system-generators
for generator in /usr/lib/systemd/system-generators/*; do ln -s /dev/null "/etc/systemd/system-generators/${generator##*/}"; done
exec /usr/lib/systemd/systemd --unit=trial.service --show-status=no --log-target=console --log-level=warning
