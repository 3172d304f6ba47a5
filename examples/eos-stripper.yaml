# yaml-language-server: $schema=../schemas/eos-stripper.json
## Copy to ~/.config/SFFMC/eos-stripper.yaml, and take the "# " off what you want to change.

## Set to false to switch eos-stripper off.
# enabled: true

## More tokens to remove wherever they stand outside code. Plain text, not regular expressions. For example:
# patterns:
#   - <|my_stop|>

## Write the number of tokens removed from a reply to the audit log.
# log_stripped_count: true
