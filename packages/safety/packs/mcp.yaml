name: mcp
description: MCP tools whose names say that they destroy something.
rules:
  - id: mcp.destructive
    action: ask
    risk: danger
    reason: The tool's name says that it deletes something.
    instead: Use a tool that lists or reads, and leave the delete to the user.
    # The operands of a tool call are the words of its name, the server's first.
    match:
      tool: "*_*"
      subcommand:
        - "* ** delete|destroy|purge|truncate|wipe|erase|terminate|flushall|flushdb|uninstall"
        - "* ** drop|remove|reset|clear table*|database*|db|schema|collection*|index|bucket|branch|volume|container|repo*|project|user|file*|directory|all"
      except: "* get|list|search|read|describe|preview|check"
    examples:
      match: [github_delete_repository, postgres_drop_table, jira_deleteIssue, kube_pods_delete]
      pass: [github_list_issues, github_remove_label, playwright_drag_and_drop, drive_list_delete_markers]
