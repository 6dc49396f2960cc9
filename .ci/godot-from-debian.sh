#!/usr/bin/env bash
# Unpacks Debian unstable's Godot into a folder, and writes FOLDER/godot to start it. It is not
# installed, since it needs a newer C library than the system may have.
set -euo pipefail
folder=${1:?usage: godot-from-debian.sh FOLDER}

mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') || {
  echo "apt knows no Debian mirror: set GODOT to your own Godot" >&2
  exit 1
}

apt=$folder/apt
rm -rf "$apt" "$folder/root"
mkdir -p "$apt"/{lists/partial,archives/partial,none}
touch "$apt/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" > "$apt/sources.list"
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts="$apt/none" \
    -o Dir::State::Lists="$apt/lists" -o Dir::State::Status="$apt/status" \
    -o Dir::State::Extended_States="$apt/extended_states" \
    -o Dir::Cache="$apt" -o Dir::Cache::Archives="$apt/archives" "$@"
}
private_apt update
private_apt install -y --download-only --no-install-recommends godot
for package in "$apt"/archives/*.deb; do
  dpkg -x "$package" "$folder/root"
done
rm -rf "$apt"

# Written last, so that a folder with this file in it is complete.
loader=$(find "$folder"/root/usr/lib/*-linux-* -maxdepth 1 -name 'ld-linux*.so.*' -print -quit)
libraries=$(dirname "$loader")
printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
  "$loader" "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot" > "$folder/godot"
chmod +x "$folder/godot"
