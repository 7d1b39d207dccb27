# Sourced by the scripts beside it: sets JAVA_HOME to a JDK 21 or newer, and makes file names UTF-8.

fits() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  local key value
  while IFS='=' read -r key value; do
    value=${value#\"}
    [ "$key" != JAVA_VERSION ] || { [ "${value%%[!0-9]*}" -ge 21 ]; return; }
  done < "$1/release"
  return 1
}

find_jdk() {
  local on_path candidate
  on_path=$(command -v javac) && on_path=$(readlink -f "$on_path")
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home ~/.sdkman/candidates/java/* ~/.jdks/*; do
    if fits "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  echo "Filebus needs a JDK 21 or newer. Install one, or point JAVA_HOME at it." >&2
  exit 1
}

find_jdk

# In the C locale, Java cannot name a file that has a letter outside ASCII.
case "${LC_ALL:-${LC_CTYPE:-${LANG:-C}}}" in
  *.[Uu][Tt][Ff]*8* | UTF-8) [ "$(locale charmap 2> /dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8 ;;
  *) export LC_ALL=C.UTF-8 ;;
esac
