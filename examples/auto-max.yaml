# yaml-language-server: $schema=../schemas/auto-max.json
## Copy to ~/.config/SFFMC/auto-max.yaml, and take the "# " off what you want to change.

## Set to false to switch auto-max off.
# enabled: true

## Failures in a row that start max mode.
# watchdog_threshold: 4

## The model of max mode, written provider/model. Unset, the current model's reasoning effort is raised. For
## example:
# model: provider/strongest-model

## How many times max mode may start by itself in a session and its subagents, until /max.
# cost_cap_per_session: 1

## Max mode ends when it has cost this many US dollars, subagents included.
# cost_cap_usd: 2

## Max mode ends after this many requests, even on a model with no price.
# max_steps: 20

## A session and its subagents stop when they have cost this many US dollars, on any model. Unset, there is no
## limit. For example:
# session_budget_usd: 10

## Only report what would be done: never switch the model or stop a session.
# dry_run: false
