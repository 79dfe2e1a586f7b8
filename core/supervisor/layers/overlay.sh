# For the scripts that enter.sh runs. Mount options name only short relative paths, in which no user has a say.
cd "$1" || exit
callers_path=$2 shelf=../.layers; shift 2
. ./programs.sh

# The kernel's newer call takes no more than 255 bytes of layers.
overlay() { LIBMOUNT_FORCE_MOUNT2=always mount -nci -t overlay -o "nosuid,nodev,userxattr,xino=off,$1" sandbay "$2"; }

# Sets `lower` to the layers of a folder, newest first.
stack_of() {
  lower=layers/empty
  for claim in "layers/$1"/[0-9]*; do
    [ ! -e "$claim" ] || lower=$shelf/${claim##*-}/files:$lower
  done
}

mount_folder() {
  stack_of "$1"
  mkdir -p "layers/work/$1" && overlay "index=off,lowerdir=$lower,upperdir=$1,workdir=layers/work/$1" "layers/merged/$1" || return
  # An overlay that cannot prepare its work directory, as on a full disk, is mounted read-only without a word.
  [ -w "layers/merged/$1" ] || { echo 'the disk is full or read-only.' >&2; return 1; }
}

# Whether no overlay on a folder is left in any namespace. With `index=on`, the kernel refuses a work directory in use.
is_released() {
  [ -d "layers/work/$1" ] || return 0
  rm -rf layers/trial "layers/work/$1/index" "layers/work/$1/work/incompat"
  mkdir layers/trial || return
  overlay "index=on,volatile,lowerdir=layers/empty,upperdir=layers/trial,workdir=layers/work/$1" layers/spare || return
  umount -nci layers/spare && rm -rf "layers/work/$1" layers/trial
}

is_for_space() { case $1 in *'No space left'* | *'quota exceeded'*) return 0 ;; *) return 1 ;; esac; }

# Copies a folder, as its layers and the given directories above them show it, to a new directory.
copy_merged() {
  stack_of "$1"
  overlay "ro,lowerdir=$2$lower" layers/spare || return
  cp -a --no-preserve=ownership --reflink=auto -T layers/spare "$3"
  copied=$?
  umount -nci layers/spare && return "$copied"
}
