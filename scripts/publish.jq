# The parts of results/README.md, from the JSON of lab report.
def three_digits: pow(10; 2 - (log10 | floor)) as $scale | . * $scale | round / $scale;
def milliseconds: "\(.seconds.value * 1000 | three_digits) ms";
def mebibytes: "\(.metrics["peak-B"] / 1048576 | three_digits) MiB";
def factor: "\(.value | three_digits)×" + (if .interval then " [\(.interval.low | three_digits), \(.interval.high | three_digits)]" else "" end);

def machine: .groups[0].setup | "\(.cpu), \(.goos)/\(.goarch), \(.go), at commit \(.commit)";

def input_name: .name | sub("phase=process/shape="; "") | sub("/n="; ", N = ") | sub("^file"; "2000 cases");

def workloads: .groups[] | (.name | ascii_downcase) as $problem | .series[].workloads[] | .title = "\($problem) \(input_name)";
def rival($name): .results[] | select(.implementation == $name);
def default: .results[] | select(.implementation | test("^(cpp|go_)") | not);

# The tables take their factors from the speed-ups over lab report's -base.
def race_table:
  "| input | C++ | solve | solve is faster by | C++ peak memory | solve peak memory |", "|---|---|---|---|---|---|",
  (workloads | rival("cpp") as $cpp | default as $solve
    | "| \(.title) | \($cpp | milliseconds) | \($solve | milliseconds) | \($solve.speedup | factor) | \($cpp | mebibytes) | \($solve | mebibytes) |");

def cover_table:
  "| input | `cover` in C++ | `cover` in Go is faster by | solve's default is faster by |", "|---|---|---|---|",
  (workloads | select(rival("cpp_cover"))
    | "| \(.title) | \(rival("cpp_cover") | milliseconds) | \(rival("go_cover").speedup | factor) | \(default.speedup | factor) |");

def findings: .groups[] | "### \(.name)", "", "- \(.findings[]?)", "";

def unconfirmed_filter:
  [.groups[] | .name as $function | .series[].workloads[] | select(any(.results[]; .standing == "slower, unconfirmed"))
    | "(.name:\($function) " + (.name | split("/") | map("/" + sub("="; ":")) | join(" ")) + ")"] | join(" OR ");
