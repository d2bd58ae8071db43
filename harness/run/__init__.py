"""Running a study: planning its jobs, executing them in child processes, and reporting cost and status."""
