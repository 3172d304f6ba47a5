# yaml-language-server: $schema=../schemas/log-whitelist.json
## Copy to ~/.config/SFFMC/log-whitelist.yaml, and take the "# " off what you want to change.

## Set to false to switch log-whitelist off.
# enabled: true

## Regular expressions. If there are any, only lines that match one are kept. For example:
# whitelist:
#   - (?i)error|warn|passed

## Regular expressions. A line that matches one is dropped, even if whitelisted. For example:
# blacklist:
#   - ^npm warn deprecated

## Regular expressions. What they match is cut out of each line, and a line left blank is dropped. For example:
# suppress_patterns:
#   - "^\\d\\d:\\d\\d:\\d\\d "

## The most lines kept of one output: error lines, the head and the tail. 0 sets no limit.
# max_kept_lines: 0

## Stands for dropped lines. N or {count} becomes their number.
# truncate_marker: ... [N more lines]

## Apply the keys above to reads, searches, listings and diffs too.
# filter_reads: false

## Write the number of lines dropped from an output to the audit log.
# log_filtered_count: true

## The quota for OpenCode's logs; the newest lines are kept. 0 sets none.
# max_log_mb: 100

## The quota for the tool output that OpenCode saves; the oldest files go first. 0 sets none.
# max_tool_output_mb: 1000
