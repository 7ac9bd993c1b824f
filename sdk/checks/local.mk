# Stacks, trees, running a command on a tree, and reading test reports.
