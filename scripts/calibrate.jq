# Sums up the rows in $unit of several runs of lab diff, each with $percent of work added.
def count(test): "\(map(select(test)) | length) of \(length)";
def median: sort | .[length / 2 | floor];
def in_percent: "\(. * 10000 | round / 100)%";
def distance: .change - $percent / 100 | fabs;
def holds_the_truth: .low <= $percent / 100 and $percent / 100 <= .high;

[.[].rows[] | select(.unit == $unit)] as $rows
| "lab diff, \($percent)% more work: \(length) runs of \($seconds) s",
  if $percent == 0 then "  runs with a false verdict: \(count(any(.rows[]; .gated and (.verdict == "worse" or .verdict == "better"))))"
  else "  rows caught: \($rows | count(.verdict == "worse"))" end,
  "  the largest error is \($rows | map(distance) | max | in_percent)",
  # An exact count also sees the loop around the work, so it lies just beside the percentage.
  if $unit == "ns/op" then "  intervals that hold the truth: \($rows | count(holds_the_truth))" else empty end,
  ($rows | group_by(.name)[]
    | "  \(.[0].name): median \(map(.change) | median | in_percent) ± \(map((.high - .low) / 2) | median | in_percent);"
      + " worse \(count(.verdict == "worse")), same \(count(.verdict == "same"));"
      + " \(map(.method) | unique | join("; "))")
