#!/bin/bash
# A throwaway Linux guest with a kernel and a disk of its own. For Debian 12 on x86-64.
#
#   guest.sh prepare DIR                         fetch a kernel into DIR, and build what it boots from
#   guest.sh boot DIR DISK SHARE PACKAGE NODE    run SHARE/start with the ext4 image DISK at /disk, and print its output
#
# The guest sees this machine's /usr, and the three folders as /share, /package and /node, all read-only. It has no network.
# shellcheck shell=bash # It runs only on Debian, and needs pipefail.
set -euo pipefail
mkdir -p "$2"; cd "$2"

if [ "$1" = boot ]; then
  view() { echo "local,path=${2//,/,,},mount_tag=$1,security_model=none,readonly=on,multidevs=remap"; }
  # Its clock follows its instructions, so a busy machine sets off no time limit inside.
  exec nice qemu-system-x86_64 -accel tcg -icount shift=1 -cpu qemu64 -smp 1 -m 768M \
    -nodefaults -display none -serial stdio -no-reboot \
    -kernel k/boot/vmlinuz-* -initrd initrd \
    -append 'console=ttyS0 quiet panic=-1 mitigations=off nokaslr cryptomgr.notests init_on_alloc=0' \
    -drive "file=${3//,/,,},format=raw,if=virtio,cache=unsafe" \
    -virtfs "$(view usr /usr)" -virtfs "$(view share "$4")" \
    -virtfs "$(view package "$5")" -virtfs "$(view node "$6")" </dev/null
fi

for program in qemu-system-x86_64 busybox cpio depmod mkfs.ext4; do
  command -v "$program" >/dev/null ||
    { echo "$program is missing. Install qemu-system-x86, busybox-static, cpio, kmod and e2fsprogs." >&2; exit 1; }
done
if [ ! -d k ]; then
  apt-get -qq -o APT::Sandbox::User=root download "$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image-[0-9]/ { print $2 }')"
  dpkg -x linux-image-*.deb k.new; mv k.new k
fi
version=$(ls k/lib/modules)
[ -f "k/lib/modules/$version/modules.dep" ] || depmod -b k "$version"
rm -rf ram; mkdir -p ram/{modules,new}; cp /bin/busybox ram/
# Programs such as awk are links through there.
cp -a /etc/alternatives ram/
modprobe -d k -S "$version" -a --show-depends virtio_pci virtio_blk 9pnet_virtio 9p crc32c_generic ext4 overlay |
  awk '$1 == "insmod" && !seen[$2]++ { printf "cp %s ram/modules/%02d.ko\n", $2, ++n }' | sh
# /tmp is on the disk, as on many machines, so what a cut leaves there is met again.
cat >ram/init <<'INIT'
#!/busybox sh
for module in /modules/*; do /busybox insmod $module 2>/dev/null; done
/busybox mount -t tmpfs root /new; cd /new
/busybox mkdir usr etc proc dev run tmp share package node disk
for link in bin sbin lib lib64; do /busybox ln -s usr/$link $link; done
for tag in usr share package node; do /busybox mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 $tag $tag; done
/busybox mount -t proc proc proc; /busybox mount -t devtmpfs dev dev; /busybox ip link set lo up
/busybox mount -t ext4 dev/vda disk || exit
/busybox mkdir -p disk/tmp disk/home; /busybox mount --bind disk/tmp tmp
/busybox cp -a /alternatives etc/; /busybox ln -s /proc/self/fd dev/fd
echo 'root:x:0:0::/disk/home:/bin/sh' >etc/passwd
export PATH=/node/bin:/usr/sbin:/usr/bin HOME=/disk/home
exec /busybox switch_root /new /bin/sh /share/start
INIT
chmod +x ram/init; (cd ram && find . | cpio -o -H newc --quiet) >initrd
