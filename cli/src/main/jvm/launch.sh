# shellcheck shell=bash
# How the JVM is started. The launchers of the checkout and of the archive both source this, after setting:
#   jar     the program
#   cache   a folder for what makes it start faster, which need not exist or be writable
# shellcheck disable=SC2154

fail() {
  echo "assay: $*" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail "Java 17 or newer is needed, and there is no '${JAVA_HOME:+$JAVA_HOME/bin/}java'. Install it, or set JAVA_HOME."

# PyTorch's and NVIDIA's container images set these, and DJL would then look for that build in place of its own.
unset PYTORCH_VERSION PYTORCH_FLAVOR

# The processes of a local cluster inherit these. Training has the cores, so neither the garbage collector nor the
# compiler should take one; and the JVM must print nothing of its own on standard output.
options=(
  -XX:+UseSerialGC -Xms128m -Xlog:disable -XX:+UnlockDiagnosticVMOptions -XX:-DisplayVMOutput
  "-XX:CompilerDirectivesFile=${BASH_SOURCE[0]%/*}/compiler-directives.json" --enable-native-access=ALL-UNNAMED
  # Most code never leaves the quick compiler's hands, and would go on counting its branches and types for nothing.
  -XX:-C1ProfileCalls -XX:-C1ProfileVirtualCalls -XX:-C1ProfileInlinedCalls -XX:-C1ProfileBranches
  -XX:-C1ProfileCheckcasts
  # From Java 24 on, gRPC's use of Unsafe prints a warning. Java 17 refuses the flag for this, but not its property.
  -Dsun.misc.unsafe.memory.access=allow
  # Netty passes each TLS key through a key store in memory, and stretching its empty password protects nothing.
  -Dkeystore.pkcs12.keyPbeIterationCount=1
)

# Runs a command while no other launcher does, or fails if the cache cannot be written to.
exclusively() {
  mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ] || return 1
  exec 9>"$cache/lock"
  if command -v flock >/dev/null; then flock 9; fi
  "$@"
  exec 9>&-
}

# An archive of the loaded classes halves the start of every command. It fits one Java and one jar, so the file is
# named after a sum of their paths. A link beside it says which Java made it, since a path can come to mean another.
name_classes() {
  local paths=$java:$jar sum=0 index code
  for ((index = 0; index < ${#paths}; index++)); do
    printf -v code %d "'${paths:index:1}"
    sum=$(((sum * 131 + code) % 2147483647))
  done
  classes=$cache/classes-$sum.jsa
}

# The archive of classes has the jar's own time, since a jar that is unpacked over another may be the older one.
classes_are_current() {
  [ -f "$classes" ] && [ ! "$classes" -nt "$jar" ] && [ ! "$classes" -ot "$jar" ] && [ "$classes.java" -ef "$java" ]
}

require_java_17() {
  local version
  version=$("$java" -version 2>&1) || fail "$java does not run: $version"
  if [[ $version =~ version\ \"([0-9]+) ]] && ((BASH_REMATCH[1] < 17)); then
    fail "Java 17 or newer is needed, and $java is older. Install it, or set JAVA_HOME."
  fi
}

# Assay runs without the archive, so a failure is kept as an empty file and not tried again until the next build.
archive_classes() {
  if classes_are_current; then return; fi
  require_java_17
  echo "Preparing a quicker start, once for this build and this Java ..." >&2
  # Two steps, because an archive that is written at exit leaves out libraries that were compiled for an old Java.
  {
    "$java" "${options[@]}" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=$classes.list" -cp "$jar" \
      dev.assay.cli.ClassListRun &&
      "$java" -XX:+UseSerialGC -Xshare:dump "-XX:SharedClassListFile=$classes.list" \
        "-XX:SharedArchiveFile=$classes.new" -cp "$jar"
  } >"$cache/class-list.log" 2>&1 </dev/null 9>&- || : >"$classes.new"
  ln -sfn "$(realpath "$java" 2>/dev/null || echo "$java")" "$classes.java"
  touch -r "$jar" "$classes.new" && mv -f "$classes.new" "$classes"
}

launch() {
  local classes size own alone=()
  name_classes
  classes_are_current || exclusively archive_classes || require_java_17
  if [ -s "$classes" ]; then options+=("-XX:SharedArchiveFile=$classes"); fi
  if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then
    size=$(stty size <&2 2>/dev/null) || size="24 80"
    options+=("-Dassay.columns=${size#* }")
  fi
  # For a larger heap, say. The processes of a local cluster inherit those that start with -X.
  read -r -a own <<<"${ASSAY_JAVA_OPTIONS:-}"
  options+=(${own[@]+"${own[@]}"})

  # These are for this command alone: a local cluster inherits only what follows -Dassay.inherit.
  case ${1:-} in
    host | coordinator) ;;
    *)
      # Moving the archive to a random address hardens a server, but would cost each command a tenth of a second.
      alone+=(-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 -XX:-UsePerfData)
      alone+=(-Dio.grpc.netty.shaded.io.netty.transport.noNative=true -Dsun.reflect.inflationThreshold=1000)
      alone+=(-XX:CompileThresholdScaling=4)
      ;;
  esac
  case ${1:-} in
    # Some commands can have data or a model to work through. The others end before the optimising compiler pays off.
    host | coordinator | run | result | check | data | estimate | sweep | predict | audit) ;;
    *) alone+=(-XX:TieredStopAtLevel=1) ;;
  esac
  exec "$java" ${alone[@]+"${alone[@]}"} -Dassay.inherit "${options[@]}" -jar "$jar" "$@"
}
